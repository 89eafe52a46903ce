// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The mathematical functions that flang calls and that the vendors' libraries lack. It is no part
// of the archive: passes/fortran/mathematics.cpp links it into each file, and the vendor's after
// it.
#include "target_common.h"

#define OF_ONE(name)                                                                               \
  double name(double);                                                                             \
  float name##f(float);
#define OF_TWO(name, second_double, second_float)                                                  \
  double name(double, second_double);                                                              \
  float name##f(float, second_float);
// clang-format off
OF_ONE(asinh) OF_ONE(cos) OF_ONE(cosh) OF_ONE(erfcx) OF_ONE(exp) OF_ONE(fabs) OF_ONE(log)
OF_ONE(log1p) OF_ONE(logb) OF_ONE(sin) OF_ONE(sinh) OF_ONE(sqrt) OF_ONE(tan) OF_ONE(tanh)
OF_ONE(j0) OF_ONE(j1) OF_ONE(y0) OF_ONE(y1)
OF_TWO(atan2, double, float) OF_TWO(copysign, double, float) OF_TWO(fmax, double, float)
OF_TWO(fmod, double, float) OF_TWO(hypot, double, float) OF_TWO(ldexp, int, int)
double fma(double, double, double);
// clang-format on
float fmaf(float, float, float);

#define __OMPWAVE_REAL double
#define __OMPWAVE_FN(name) name
#define __OMPWAVE_LIMIT(name) __DBL_##name##__
#include "headers/ompwave/complex_formulas.h"

#define __OMPWAVE_REAL float
#define __OMPWAVE_FN(name) name##f
#define __OMPWAVE_LIMIT(name) __FLT_##name##__
#include "headers/ompwave/complex_formulas.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define OF_COMPLEX(name)                                                                           \
  EXTERN void __ompwave_flang_##name(double x, double y, double _Complex *result) {                \
    *result = __ompwave_##name(__builtin_complex(x, y));                                           \
  }                                                                                                \
  EXTERN void __ompwave_flang_##name##f(float x, float y, float _Complex *result) {                \
    *result = __ompwave_##name##f(__builtin_complex(x, y));                                        \
  }
OF_COMPLEX(cacos)
OF_COMPLEX(cacosh)
OF_COMPLEX(casin)
OF_COMPLEX(casinh)
OF_COMPLEX(catan)
OF_COMPLEX(catanh)
OF_COMPLEX(ccos)
OF_COMPLEX(ccosh)
OF_COMPLEX(cexp)
OF_COMPLEX(clog)
OF_COMPLEX(csin)
OF_COMPLEX(csinh)
OF_COMPLEX(csqrt)
OF_COMPLEX(ctan)
OF_COMPLEX(ctanh)

#define COMPLEX_FUNCTIONS(real, f)                                                                 \
  EXTERN void __ompwave_flang_cabs##f(real x, real y, real *result) { *result = hypot##f(x, y); }  \
  EXTERN void __ompwave_flang_cdiv##f(real a, real b, real c, real d, real _Complex *result) {     \
    *result = __builtin_complex(a, b) / __builtin_complex(c, d);                                   \
  }                                                                                                \
  EXTERN void __ompwave_flang_cpow##f(real a, real b, real c, real d, real _Complex *result) {     \
    *result = __ompwave_cpow##f(__builtin_complex(a, b), __builtin_complex(c, d));                 \
  }                                                                                                \
  EXTERN void __ompwave_flang_cpowk##f(real x, real y, int64_t n, real _Complex *result) {         \
    real _Complex power = 1, square = __builtin_complex(x, y);                                     \
    for (uint64_t left = n < 0 ? -(uint64_t)n : (uint64_t)n; left; left /= 2, square *= square)    \
      if (left % 2)                                                                                \
        power *= square;                                                                           \
    *result = n < 0 ? 1 / power : power;                                                           \
  }                                                                                                \
  EXTERN void __ompwave_flang_cpowi##f(real x, real y, int32_t n, real _Complex *result) {         \
    __ompwave_flang_cpowk##f(x, y, n, result);                                                     \
  }
COMPLEX_FUNCTIONS(double, )
COMPLEX_FUNCTIONS(float, f)

// A number is its fraction, from 0.5 to below 1, times two to its exponent.
#define REAL_FUNCTIONS(real, f, kind, limits)                                                      \
  EXTERN real _FortranAModReal##kind(real a, real p, const char *file, int line) {                 \
    return fmod##f(a, p);                                                                          \
  }                                                                                                \
  EXTERN real _FortranAModuloReal##kind(real a, real p, const char *file, int line) {              \
    real rest = fmod##f(a, p);                                                                     \
    return rest == 0 ? copysign##f(0, p) : (rest < 0) != (p < 0) ? rest + p : rest;                \
  }                                                                                                \
  EXTERN real _FortranAErfcScaled##kind(real x) { return erfcx##f(x); }                            \
  EXTERN int32_t _FortranAExponent##kind##_4(real x) {                                             \
    return !__builtin_isfinite(x) ? INT32_MAX : x == 0 ? 0 : (int32_t)logb##f(x) + 1;              \
  }                                                                                                \
  EXTERN int64_t _FortranAExponent##kind##_8(real x) {                                             \
    return __builtin_isfinite(x) ? _FortranAExponent##kind##_4(x) : INT64_MAX;                     \
  }                                                                                                \
  EXTERN real _FortranAFraction##kind(real x) {                                                    \
    return __builtin_isfinite(x) ? ldexp##f(x, -_FortranAExponent##kind##_4(x)) : (real)NAN;       \
  }                                                                                                \
  EXTERN real _FortranAScale##kind(real x, int64_t n) {                                            \
    return ldexp##f(x, (int)(n < INT16_MIN ? INT16_MIN : n > INT16_MAX ? INT16_MAX : n));          \
  }                                                                                                \
  EXTERN real _FortranASetExponent##kind(real x, int64_t n) {                                      \
    return _FortranAScale##kind(_FortranAFraction##kind(x), n);                                    \
  }                                                                                                \
  EXTERN real _FortranARRSpacing##kind(real x) {                                                   \
    return _FortranASetExponent##kind(fabs##f(x), __##limits##_MANT_DIG__);                        \
  }                                                                                                \
  EXTERN real _FortranASpacing##kind(real x) {                                                     \
    if (!__builtin_isfinite(x))                                                                    \
      return (real)NAN;                                                                            \
    real step = ldexp##f(1, _FortranAExponent##kind##_4(x) - __##limits##_MANT_DIG__);             \
    return x == 0 || step < __##limits##_MIN__ ? __##limits##_MIN__ : step;                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define NAN __builtin_nan("")
REAL_FUNCTIONS(double, , 8, DBL)
REAL_FUNCTIONS(float, f, 4, FLT)

// The function of order n, from those of orders 0 and 1.
INLINE double raise_order(double below, double value, int n, double x) {
  for (int k = 1; k < n && __builtin_isfinite(value); k++) {
    double above = 2.0 * k / x * value - below;
    below = value;
    value = above;
  }
  return n == 0 ? below : value;
}

// Fortran has no negative orders.
EXTERN NOINLINE double yn(int n, double x) { return raise_order(y0(x), y1(x), n, x); }
EXTERN float ynf(int n, float x) { return (float)yn(n, x); }

// Above order |x| that recurrence is unstable. There the ratios of neighbouring orders are found
// downwards, from an order so high that its own does not matter.
EXTERN NOINLINE double jn(int n, double x) {
  if (n < 2 || !(fabs(x) < n))
    return raise_order(j0(x), j1(x), n, x);
  int stable = (int)fabs(x);
  double ratio = 0, value = raise_order(j0(x), j1(x), stable, x);
  for (int64_t k = n + 20 + (int64_t)sqrt(160.0 * n); k > stable; k--) {
    ratio = x / (2.0 * (double)k - x * ratio);
    if (k <= n)
      value *= ratio;
  }
  return value;
}
EXTERN float jnf(int n, float x) { return (float)jn(n, x); }

// `nearest` raises exceptions through these. A GPU keeps no flags for them, and nothing that would
// read a flag links.
EXTERN int _FortranAMapException(int exceptions) { return exceptions; }
EXTERN void _FortranAferaiseexcept(int exceptions) {}

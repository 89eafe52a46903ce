// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The complex functions for one precision: complex_functions.h includes this once for each. Special
// values follow C11's Annex G. The inverse functions and ctanh use the identities of W. Kahan,
// "Branch cuts for complex elementary functions", in which no terms cancel.
#pragma clang system_header

// Short names for this file alone.
#pragma push_macro("R")
#pragma push_macro("C")
#pragma push_macro("F")
#undef R
#undef C
#undef F
#define R __OMPWAVE_REAL
#define C __OMPWAVE_REAL _Complex
#define F(name) __OMPWAVE_FN(name)

#define __x (__real__ __z)
#define __y (__imag__ __z)
#define __OMPWAVE_LN2 ((R)0.69314718055994530942)
#define __OMPWAVE_HALF_PI ((R)1.57079632679489661923)
// From here on, 1 vanishes beside a number.
#define __OMPWAVE_HUGE (1 / __OMPWAVE_LIMIT(EPSILON))
// exp does not overflow up to here.
#define __OMPWAVE_EXP_LIMIT ((__OMPWAVE_LIMIT(MAX_EXP) - 1) * __OMPWAVE_LN2)

static __inline__ C F(__ompwave_make)(R __re, R __im) {
  C __z;
  __x = __re;
  __y = __im;
  return __z;
}

static __inline__ C F(__ompwave_times_i)(C __z) { return F(__ompwave_make)(-__y, __x); }
static __inline__ C F(__ompwave_over_i)(C __z) { return F(__ompwave_make)(__y, -__x); }

// It ignores a part that is NaN.
static __inline__ R F(__ompwave_larger_part)(C __z) { return F(fmax)(F(fabs)(__x), F(fabs)(__y)); }

// weight * exp(power) * z, also where exp(power) alone overflows.
static __inline__ C F(__ompwave_scale_by_exp)(C __z, R __weight, R __power) {
  int __steps = __power > __OMPWAVE_EXP_LIMIT ? 4 : 1;
  R __factor = F(exp)(__steps == 4 ? __power / 4 : __power);
  __z *= __weight * __factor;
  while (--__steps > 0)
    __z *= __factor;
  return __z;
}

static __inline__ C F(__ompwave_on_unit_circle)(R __angle) {
  return F(__ompwave_make)(F(cos)(__angle), F(sin)(__angle));
}

// log |z|
static __inline__ R F(__ompwave_log_of_modulus)(C __z) {
  R __larger = F(__ompwave_larger_part)(__z);
  if (__larger > (R)0.7 && __larger < (R)1.5) {
    R __smaller = F(fabs)(__x) == __larger ? __y : __x;
    return F(log1p)(F(fma)(__smaller, __smaller, F(fma)(__larger, __larger, -1))) / 2;
  }
  int __shift = __larger > __OMPWAVE_LIMIT(MAX) / 2 ? -1
                : __larger < __OMPWAVE_LIMIT(MIN)   ? __OMPWAVE_LIMIT(MANT_DIG)
                                                    : 0;
  return F(log)(F(hypot)(F(ldexp)(__x, __shift), F(ldexp)(__y, __shift))) - __shift * __OMPWAVE_LN2;
}

static __inline__ R F(__ompwave_creal)(C __z) { return __x; }
static __inline__ R F(__ompwave_cimag)(C __z) { return __y; }
static __inline__ R F(__ompwave_cabs)(C __z) { return F(hypot)(__x, __y); }
static __inline__ R F(__ompwave_carg)(C __z) { return F(atan2)(__y, __x); }
static __inline__ C F(__ompwave_conj)(C __z) { return F(__ompwave_make)(__x, -__y); }

static __inline__ C F(__ompwave_cproj)(C __z) {
  if (__builtin_isinf(__x) || __builtin_isinf(__y))
    return F(__ompwave_make)(__builtin_inff(), F(copysign)(0, __y));
  return __z;
}

static __inline__ C F(__ompwave_csqrt)(C __z) {
  if (__builtin_isinf(__y))
    return F(__ompwave_make)(__builtin_inff(), __y);
  if (__x == 0 && __y == 0)
    return F(__ompwave_make)(0, __y);
  R __larger = F(__ompwave_larger_part)(__z);
  int __shift = __larger > __OMPWAVE_LIMIT(MAX) / 4   ? -1
                : __larger < __OMPWAVE_LIMIT(MIN) * 4 ? __OMPWAVE_LIMIT(MANT_DIG)
                                                      : 0;
  R __a = F(ldexp)(F(fabs)(__x), 2 * __shift);
  R __major = F(ldexp)(F(sqrt)((__a + F(hypot)(__a, F(ldexp)(__y, 2 * __shift))) / 2), -__shift);
  R __minor = F(fabs)(__y) / (2 * __major);
  return __x < 0 ? F(__ompwave_make)(__minor, F(copysign)(__major, __y))
                 : F(__ompwave_make)(__major, F(copysign)(__minor, __y));
}

static __inline__ C F(__ompwave_cexp)(C __z) {
  if (__y == 0)
    return F(__ompwave_make)(F(exp)(__x), __y);
  if (__builtin_isinf(__x) && !__builtin_isfinite(__y))
    return __x < 0 ? F(__ompwave_make)(0, F(copysign)(0, __y)) : F(__ompwave_make)(__x, __y - __y);
  return F(__ompwave_scale_by_exp)(F(__ompwave_on_unit_circle)(__y), 1, __x);
}

static __inline__ C F(__ompwave_clog)(C __z) {
  return F(__ompwave_make)(F(__ompwave_log_of_modulus)(__z), F(atan2)(__y, __x));
}

static __inline__ C F(__ompwave_cpow)(C __z, C __power) {
  return F(__ompwave_cexp)(__power * F(__ompwave_clog)(__z));
}

static __inline__ C F(__ompwave_csinh)(C __z) {
  if (__y == 0)
    return F(__ompwave_make)(F(sinh)(__x), __y);
  if (!__builtin_isfinite(__y) && (__x == 0 || __builtin_isinf(__x)))
    return F(__ompwave_make)(__x, __y - __y);
  C __unit = F(__ompwave_on_unit_circle)(__y);
  if (F(fabs)(__x) > __OMPWAVE_EXP_LIMIT) {
    __real__ __unit *= F(copysign)(1, __x);
    return F(__ompwave_scale_by_exp)(__unit, (R)0.5, F(fabs)(__x));
  }
  return F(__ompwave_make)(F(sinh)(__x) * __real__ __unit, F(cosh)(__x) * __imag__ __unit);
}

static __inline__ C F(__ompwave_ccosh)(C __z) {
  if (__y == 0)
    return F(__ompwave_make)(F(cosh)(__x), __y * F(copysign)(1, __x));
  if (!__builtin_isfinite(__y) && __x == 0)
    return F(__ompwave_make)(__y - __y, 0);
  if (!__builtin_isfinite(__y) && __builtin_isinf(__x))
    return F(__ompwave_make)(__builtin_inff(), __y - __y);
  C __unit = F(__ompwave_on_unit_circle)(__y);
  if (F(fabs)(__x) > __OMPWAVE_EXP_LIMIT) {
    __imag__ __unit *= F(copysign)(1, __x);
    return F(__ompwave_scale_by_exp)(__unit, (R)0.5, F(fabs)(__x));
  }
  return F(__ompwave_make)(F(cosh)(__x) * __real__ __unit, F(sinh)(__x) * __imag__ __unit);
}

static __inline__ C F(__ompwave_ctanh)(C __z) {
  if (__y == 0)
    return F(__ompwave_make)(F(tanh)(__x), __y);
  if (!__builtin_isfinite(__y) && __builtin_isinf(__x))
    return F(__ompwave_make)(F(copysign)(1, __x), F(copysign)(0, __y));
  if (!__builtin_isfinite(__y))
    return F(__ompwave_make)(__x == 0 ? __x : __y - __y, __y - __y);
  R __tangent = F(tan)(__y);
  R __secant2 = 1 + __tangent * __tangent;
  if (F(fabs)(__x) > __OMPWAVE_LIMIT(MANT_DIG) * (R)0.4) // tanh x is 1 by now
    return F(__ompwave_make)(F(copysign)(1, __x),
                             4 * __tangent / __secant2 * F(exp)(-2 * F(fabs)(__x)));
  R __sinh = F(sinh)(__x);
  R __divisor = 1 + __secant2 * __sinh * __sinh;
  return F(__ompwave_make)(__secant2 * F(sqrt)(1 + __sinh * __sinh) * __sinh / __divisor,
                           __tangent / __divisor);
}

static __inline__ C F(__ompwave_casin)(C __z) {
  if (F(__ompwave_larger_part)(__z) > __OMPWAVE_HUGE)
    return F(__ompwave_make)(F(atan2)(__x, F(fabs)(__y)),
                             F(copysign)(F(__ompwave_log_of_modulus)(__z) + __OMPWAVE_LN2, __y));
  if (__x == 0)
    return F(__ompwave_make)(__x, F(asinh)(__y));
  C __u = F(__ompwave_csqrt)(F(__ompwave_make)(1 - __x, -__y));
  C __v = F(__ompwave_csqrt)(F(__ompwave_make)(1 + __x, __y));
  return F(__ompwave_make)(F(atan2)(__x, __real__ __u * __real__ __v - __imag__ __u * __imag__ __v),
                           F(asinh)(__real__ __u * __imag__ __v - __imag__ __u * __real__ __v));
}

static __inline__ C F(__ompwave_cacos)(C __z) {
  if (F(__ompwave_larger_part)(__z) > __OMPWAVE_HUGE)
    return F(__ompwave_make)(F(atan2)(F(fabs)(__y), __x),
                             F(copysign)(F(__ompwave_log_of_modulus)(__z) + __OMPWAVE_LN2, -__y));
  if (__x == 0)
    return F(__ompwave_make)(__OMPWAVE_HALF_PI, -F(asinh)(__y));
  C __u = F(__ompwave_csqrt)(F(__ompwave_make)(1 - __x, -__y));
  C __v = F(__ompwave_csqrt)(F(__ompwave_make)(1 + __x, __y));
  return F(__ompwave_make)(2 * F(atan2)(__real__ __u, __real__ __v),
                           F(asinh)(__real__ __v * __imag__ __u - __imag__ __v * __real__ __u));
}

static __inline__ C F(__ompwave_cacosh)(C __z) {
  C __angle = F(__ompwave_cacos)(__z);
  return F(__ompwave_make)(F(fabs)(__imag__ __angle),
                           __builtin_signbit(__y) && !__builtin_isnan(__y) ? -__real__ __angle
                                                                           : __real__ __angle);
}

static __inline__ C F(__ompwave_catanh)(C __z) {
  R __a = F(fabs)(__x), __b = F(fabs)(__y);
  R __re, __im = F(atan2)(2 * __b, (1 - __a) * (1 + __a) - __b * __b) / 2;
  if (F(__ompwave_larger_part)(__z) > __OMPWAVE_HUGE) { // 1/z, and a quarter turn
    R __half = F(hypot)(__a / 2, __b / 2);
    __re = __builtin_isinf(__half) ? 0 : __a / 4 / __half / __half;
    __im = __builtin_isnan(__y) || __builtin_isnan(__half) ? __a + __b : __OMPWAVE_HALF_PI;
  } else if (__a == 1 && __b < __OMPWAVE_LIMIT(EPSILON)) { // the square of b may underflow
    __re = (__OMPWAVE_LN2 - F(log)(__b)) / 2;
  } else {
    __re = __a == 0 ? 0 : F(log1p)(4 * __a / ((1 - __a) * (1 - __a) + __b * __b)) / 4;
  }
  return F(__ompwave_make)(F(copysign)(__re, __x), F(copysign)(__im, __y));
}

// Each of the rest is another function, a quarter turn away.
#define __OMPWAVE_TURNED(name, other)                                                              \
  static __inline__ C F(__ompwave_##name)(C __z) {                                                 \
    return F(__ompwave_over_i)(F(__ompwave_##other)(F(__ompwave_times_i)(__z)));                   \
  }
__OMPWAVE_TURNED(csin, csinh)
__OMPWAVE_TURNED(ctan, ctanh)
__OMPWAVE_TURNED(casinh, casin)
__OMPWAVE_TURNED(catan, catanh)
static __inline__ C F(__ompwave_ccos)(C __z) {
  return F(__ompwave_ccosh)(F(__ompwave_times_i)(__z));
}

#undef __x
#undef __y
#undef __OMPWAVE_REAL
#undef __OMPWAVE_FN
#undef __OMPWAVE_LIMIT
#pragma pop_macro("R")
#pragma pop_macro("C")
#pragma pop_macro("F")

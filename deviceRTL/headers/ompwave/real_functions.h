// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang's <math.h> redirects direct calls alone. This gives each function a symbol, for pointers to
// it and for libstdc++'s builtins, and adds the functions that clang leaves out.
#ifndef __OMPWAVE_REAL_FUNCTIONS_H
#define __OMPWAVE_REAL_FUNCTIONS_H

#include "real_symbols.h"

#pragma omp begin declare target

// Variants that outscore clang's. Some vendors' expm1, log1p and nextafter lose the sign of a zero,
// and clang's scalbln for NVPTX makes 0 infinite if the exponent is no int.
#define __OMPWAVE_REPAIRS(real, f, VENDOR)                                                         \
  __OMPWAVE_VARIANT real expm1##f(real __x) {                                                      \
    return __builtin_copysign##f(VENDOR(expm1)(__x), __x);                                         \
  }                                                                                                \
  __OMPWAVE_VARIANT real log1p##f(real __x) {                                                      \
    return __builtin_copysign##f(VENDOR(log1p)(__x), __x);                                         \
  }                                                                                                \
  __OMPWAVE_VARIANT real nextafter##f(real __x, real __y) {                                        \
    return __x == __y ? __y : __builtin_copysign##f(VENDOR(nextafter)(__x, __y), __x ? __x : __y); \
  }                                                                                                \
  __OMPWAVE_VARIANT real scalbln##f(real __x, long __n) {                                          \
    return scalbn##f(__x, __n > 9999 ? 9999 : __n < -9999 ? -9999 : (int)__n);                     \
  }
#define __OMPWAVE_VARIANT static __inline__ __attribute__((always_inline, nothrow))

#pragma omp begin declare variant match(implementation = {vendor(score(100) : llvm)})
__OMPWAVE_REPAIRS(double, , __OMPWAVE_DOUBLE)
__OMPWAVE_REPAIRS(float, f, __OMPWAVE_FLOAT)
#pragma omp end declare variant

// The call in each body goes to the variant. Never call these by their identifiers: clang would
// then define the symbol twice.
#define __OMPWAVE_FORWARD(result, name, arguments, ...)                                            \
  static __inline__ result __ompwave_##name(__VA_ARGS__) { return name arguments; }
__OMPWAVE_REAL_FUNCTIONS(__OMPWAVE_FORWARD, double, )
__OMPWAVE_REAL_FUNCTIONS(__OMPWAVE_FORWARD, float, f)
static __inline__ double __ompwave_nan(const char *__payload) { return __builtin_nan(""); }
static __inline__ float __ompwave_nanf(const char *__payload) { return __builtin_nanf(""); }

// A GPU has no long double, so these take their direction as a double.
static __inline__ double __ompwave_nexttoward(double __x, double __y) {
  return nextafter(__x, __y);
}

static __inline__ float __ompwave_nexttowardf(float __x, double __y) {
  return nextafterf(__x, __y > __x ? HUGE_VALF : __y < __x ? -HUGE_VALF : (float)__y);
}

#ifdef __cplusplus
extern "C++" {
static inline float __ompwave_nexttoward(float __x, double __y) {
  return __ompwave_nexttowardf(__x, __y);
}

template <class _Other> static inline double __ompwave_nexttoward(_Other __x, double __y) {
  return nextafter(static_cast<double>(__x), __y);
}

namespace std {
using ::__ompwave_nexttoward;
using ::__ompwave_nexttowardf;
} // namespace std
}
#endif

#define nexttoward __ompwave_nexttoward
#define nexttowardf __ompwave_nexttowardf

#pragma omp end declare target

#endif

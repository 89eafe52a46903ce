// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reserves a symbol for each function of <math.h>, which real_functions.h then defines.
//
// Such a function has the symbol `sin` but the identifier __ompwave_sin, so it clashes with no
// declaration. clang emits it, local to the file, once a builtin or an address needs the symbol.
// A program may define `sin` too. clang accepts that, and prefers it, only if ours was the first
// declaration of the symbol, so this file comes before any other.
#ifndef __OMPWAVE_REAL_SYMBOLS_H
#define __OMPWAVE_REAL_SYMBOLS_H

#define __OMPWAVE_OF_X(F, real, name) F(real, name, (__x), real __x)
#define __OMPWAVE_OF_XY(F, real, name) F(real, name, (__x, __y), real __x, real __y)

// F(result, name, arguments, parameters...)
// clang-format off
#define __OMPWAVE_REAL_FUNCTIONS(F, real, f)                                                       \
  __OMPWAVE_OF_X(F, real, acos##f)   __OMPWAVE_OF_X(F, real, acosh##f)                             \
  __OMPWAVE_OF_X(F, real, asin##f)   __OMPWAVE_OF_X(F, real, asinh##f)                             \
  __OMPWAVE_OF_X(F, real, atan##f)   __OMPWAVE_OF_X(F, real, atanh##f)                             \
  __OMPWAVE_OF_X(F, real, cbrt##f)   __OMPWAVE_OF_X(F, real, ceil##f)                              \
  __OMPWAVE_OF_X(F, real, cos##f)    __OMPWAVE_OF_X(F, real, cosh##f)                              \
  __OMPWAVE_OF_X(F, real, erf##f)    __OMPWAVE_OF_X(F, real, erfc##f)                              \
  __OMPWAVE_OF_X(F, real, exp##f)    __OMPWAVE_OF_X(F, real, exp2##f)                              \
  __OMPWAVE_OF_X(F, real, expm1##f)  __OMPWAVE_OF_X(F, real, fabs##f)                              \
  __OMPWAVE_OF_X(F, real, floor##f)  __OMPWAVE_OF_X(F, real, lgamma##f)                            \
  __OMPWAVE_OF_X(F, real, log##f)    __OMPWAVE_OF_X(F, real, log10##f)                             \
  __OMPWAVE_OF_X(F, real, log1p##f)  __OMPWAVE_OF_X(F, real, log2##f)                              \
  __OMPWAVE_OF_X(F, real, logb##f)   __OMPWAVE_OF_X(F, real, nearbyint##f)                         \
  __OMPWAVE_OF_X(F, real, rint##f)   __OMPWAVE_OF_X(F, real, round##f)                             \
  __OMPWAVE_OF_X(F, real, sin##f)    __OMPWAVE_OF_X(F, real, sinh##f)                              \
  __OMPWAVE_OF_X(F, real, sqrt##f)   __OMPWAVE_OF_X(F, real, tan##f)                               \
  __OMPWAVE_OF_X(F, real, tanh##f)   __OMPWAVE_OF_X(F, real, tgamma##f)                            \
  __OMPWAVE_OF_X(F, real, trunc##f)                                                                \
  __OMPWAVE_OF_XY(F, real, atan2##f) __OMPWAVE_OF_XY(F, real, copysign##f)                         \
  __OMPWAVE_OF_XY(F, real, fdim##f)  __OMPWAVE_OF_XY(F, real, fmax##f)                             \
  __OMPWAVE_OF_XY(F, real, fmin##f)  __OMPWAVE_OF_XY(F, real, fmod##f)                             \
  __OMPWAVE_OF_XY(F, real, hypot##f) __OMPWAVE_OF_XY(F, real, nextafter##f)                        \
  __OMPWAVE_OF_XY(F, real, pow##f)   __OMPWAVE_OF_XY(F, real, remainder##f)                        \
  F(int, ilogb##f, (__x), real __x)                                                                \
  F(long, lrint##f, (__x), real __x)                                                               \
  F(long, lround##f, (__x), real __x)                                                              \
  F(long long, llrint##f, (__x), real __x)                                                         \
  F(long long, llround##f, (__x), real __x)                                                        \
  F(real, fma##f, (__x, __y, __z), real __x, real __y, real __z)                                   \
  F(real, frexp##f, (__x, __n), real __x, int *__n)                                                \
  F(real, ldexp##f, (__x, __n), real __x, int __n)                                                 \
  F(real, modf##f, (__x, __whole), real __x, real *__whole)                                        \
  F(real, remquo##f, (__x, __y, __n), real __x, real __y, int *__n)                                \
  F(real, scalbln##f, (__x, __n), real __x, long __n)                                              \
  F(real, scalbn##f, (__x, __n), real __x, int __n)
// clang-format on

#define __OMPWAVE_RESERVE(result, name, arguments, ...)                                            \
  static __inline__ result __ompwave_##name(__VA_ARGS__) __asm__(#name);

#pragma omp begin declare target
__OMPWAVE_REAL_FUNCTIONS(__OMPWAVE_RESERVE, double, )
__OMPWAVE_REAL_FUNCTIONS(__OMPWAVE_RESERVE, float, f)
__OMPWAVE_RESERVE(double, nan, , const char *__payload)
__OMPWAVE_RESERVE(float, nanf, , const char *__payload)
#pragma omp end declare target

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of C11's <math.h>, section 7.12, in its order. The bounds are OpenCL's, which both
// vendors' libraries meet, and one more for the host's own error.
#ifndef OMPWAVE_TEST_REAL_FUNCTIONS_H
#define OMPWAVE_TEST_REAL_FUNCTIONS_H

#include "sweep.h"

#define FITS(x) (x > -1e18 && x < 1e18 ? 0 : INFINITY)
#define IS_ORDINARY(x) (x != 0 && isfinite((double)x))

// X(name, expression, ulps, leeway). FN(name) is the function under test.
#define REAL_FUNCTIONS(X, FN)                                                                      \
  X(acos, FN(acos)(x), 5, 0)                                                                       \
  X(asin, FN(asin)(x), 5, 0)                                                                       \
  X(atan, FN(atan)(x), 6, 0)                                                                       \
  X(atan2, FN(atan2)(x, y), 7, 0)                                                                  \
  X(cos, FN(cos)(x), 5, 0)                                                                         \
  X(sin, FN(sin)(x), 5, 0)                                                                         \
  X(tan, FN(tan)(x), 6, 0)                                                                         \
  X(acosh, FN(acosh)(x), 5, 0)                                                                     \
  X(asinh, FN(asinh)(x), 5, 0)                                                                     \
  X(atanh, FN(atanh)(x), 6, 0)                                                                     \
  X(cosh, FN(cosh)(x), 5, 0)                                                                       \
  X(sinh, FN(sinh)(x), 5, 0)                                                                       \
  X(tanh, FN(tanh)(x), 6, 0)                                                                       \
  X(exp, FN(exp)(x), 4, 0)                                                                         \
  X(exp2, FN(exp2)(x), 4, 0)                                                                       \
  X(expm1, FN(expm1)(x), 4, 0)                                                                     \
  X(frexp, FN(frexp)(x, &number), 0, 0)                                                            \
  X(frexp exponent, number, isfinite((double)x) ? 0 : INFINITY, 0)                                 \
  X(ilogb, FN(ilogb)(x), isnan((double)x) ? INFINITY : 0, 0)                                       \
  X(ldexp, FN(ldexp)(x, count), 0, 0)                                                              \
  X(log, FN(log)(x), 4, 0)                                                                         \
  X(log10, FN(log10)(x), 4, 0)                                                                     \
  X(log1p, FN(log1p)(x), 3, 0)                                                                     \
  X(log2, FN(log2)(x), 4, 0)                                                                       \
  X(logb, FN(logb)(x), 0, 0)                                                                       \
  X(modf, FN(modf)(x, &whole), 0, 0)                                                               \
  X(modf whole, whole, 0, 0)                                                                       \
  X(scalbn, FN(scalbn)(x, count), 0, 0)                                                            \
  X(scalbln, FN(scalbln)(x, long_count), 0, 0)                                                     \
  X(cbrt, FN(cbrt)(x), 4, 0)                                                                       \
  X(fabs, FN(fabs)(x), 0, 0)                                                                       \
  X(hypot, FN(hypot)(x, y), 5, 0)                                                                  \
  X(pow, FN(pow)(x, y), 17, 0)                                                                     \
  X(sqrt, FN(sqrt)(x), 3, 0)                                                                       \
  X(erf, FN(erf)(x), 17, 0)                                                                        \
  X(erfc, FN(erfc)(x), 17, 0)                                                                      \
  X(lgamma, FN(lgamma)(x), 17, ABSOLUTE)                                                           \
  X(tgamma, FN(tgamma)(x), 17, ANY_ZERO)                                                           \
  X(ceil, FN(ceil)(x), 0, 0)                                                                       \
  X(floor, FN(floor)(x), 0, 0)                                                                     \
  X(nearbyint, FN(nearbyint)(x), 0, 0)                                                             \
  X(rint, FN(rint)(x), 0, 0)                                                                       \
  X(lrint, FN(lrint)(x), FITS(x), 0)                                                               \
  X(llrint, FN(llrint)(x), FITS(x), 0)                                                             \
  X(round, FN(round)(x), 0, 0)                                                                     \
  X(lround, FN(lround)(x), FITS(x), 0)                                                             \
  X(llround, FN(llround)(x), FITS(x), 0)                                                           \
  X(trunc, FN(trunc)(x), 0, 0)                                                                     \
  X(fmod, FN(fmod)(x, y), 0, 0)                                                                    \
  X(remainder, FN(remainder)(x, y), 0, 0)                                                          \
  X(remquo, FN(remquo)(x, y, &number), 0, 0)                                                       \
  X(remquo quotient, number % 8, IS_ORDINARY(x) && IS_ORDINARY(y) ? 0 : INFINITY, 0)               \
  X(copysign, FN(copysign)(x, y), 0, 0)                                                            \
  X(nextafter, FN(nextafter)(x, y), 0, 0)                                                          \
  X(fdim, FN(fdim)(x, y), 0, 0)                                                                    \
  X(fmax, FN(fmax)(x, y), 0, ANY_ZERO)                                                             \
  X(fmin, FN(fmin)(x, y), 0, ANY_ZERO)                                                             \
  X(fma, FN(fma)(x, y, x), 0, 0)

// The macros, and the functions that have no symbol or only one type.
#define OTHER_REAL_FUNCTIONS(X, FN, MACRO)                                                         \
  X(fpclassify, MACRO(fpclassify)(x), 0, 0)                                                        \
  X(isfinite, !MACRO(isfinite)(x), 0, 0)                                                           \
  X(isinf, !MACRO(isinf)(x), 0, 0)                                                                 \
  X(isnan, !MACRO(isnan)(x), 0, 0)                                                                 \
  X(isnormal, !MACRO(isnormal)(x), 0, 0)                                                           \
  X(signbit, !MACRO(signbit)(x), 0, 0)                                                             \
  X(isgreater, MACRO(isgreater)(x, y), 0, 0)                                                       \
  X(isgreaterequal, MACRO(isgreaterequal)(x, y), 0, 0)                                             \
  X(isless, MACRO(isless)(x, y), 0, 0)                                                             \
  X(islessequal, MACRO(islessequal)(x, y), 0, 0)                                                   \
  X(islessgreater, MACRO(islessgreater)(x, y), 0, 0)                                               \
  X(isunordered, MACRO(isunordered)(x, y), 0, 0)                                                   \
  X(nan, MACRO(nan)(""), 0, 0)                                                                     \
  X(nanf, MACRO(nanf)(""), 0, 0)                                                                   \
  X(nexttoward, FN(nexttoward)(x, wide_y), 0, 0)

#define NAME_OF(name, ...) #name,
#define PUT_REAL(name, expression, ulps, leeway)                                                   \
  value = (double)(expression);                                                                    \
  results = put(results, value, 0, ulps, leeway);

static const char *const real_names[] = {REAL_FUNCTIONS(NAME_OF, ) NULL};
static const char *const other_real_names[] = {OTHER_REAL_FUNCTIONS(NAME_OF, , ) NULL};

// Defines a function for SWEEP, in which x and y have the types X_TYPE and Y_TYPE.
#define EVALUATOR(evaluate, X_TYPE, Y_TYPE, WHOLE_TYPE, LIST)                                      \
  static void evaluate(double wide_x, double wide_y, struct result *results) {                     \
    X_TYPE x = (X_TYPE)wide_x;                                                                     \
    Y_TYPE y = (Y_TYPE)wide_y;                                                                     \
    __attribute__((unused)) long long_count = FITS(wide_y) == 0 ? (long)(wide_y * 2) : -1050;      \
    __attribute__((unused)) int count = (int)(long_count / 2), number = 0;                         \
    __attribute__((unused)) WHOLE_TYPE whole = 0;                                                  \
    double value = 0;                                                                              \
    LIST                                                                                           \
  }

#endif

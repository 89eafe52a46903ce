// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of C11's <complex.h>, section 7.3, and the operators that need a library.
#ifndef OMPWAVE_TEST_COMPLEX_FUNCTIONS_H
#define OMPWAVE_TEST_COMPLEX_FUNCTIONS_H

#include "sweep.h"

// X(name in C, name in C++) for the functions of one argument.
#define COMPLEX_FUNCTIONS(X)                                                                       \
  X(cacos, acos)                                                                                   \
  X(casin, asin)                                                                                   \
  X(catan, atan)                                                                                   \
  X(ccos, cos)                                                                                     \
  X(csin, sin)                                                                                     \
  X(ctan, tan)                                                                                     \
  X(cacosh, acosh)                                                                                 \
  X(casinh, asinh)                                                                                 \
  X(catanh, atanh)                                                                                 \
  X(ccosh, cosh)                                                                                   \
  X(csinh, sinh)                                                                                   \
  X(ctanh, tanh)                                                                                   \
  X(cexp, exp)                                                                                     \
  X(clog, log)                                                                                     \
  X(cabs, abs)                                                                                     \
  X(csqrt, sqrt)                                                                                   \
  X(carg, arg)                                                                                     \
  X(cimag, imag)                                                                                   \
  X(conj, conj)                                                                                    \
  X(cproj, proj)                                                                                   \
  X(creal, real)

#define NAME_IN_C(name, ...) #name,

#pragma omp begin declare target
// Annex G leaves a sign open only beside an argument that is NaN, or an infinite angle.
static inline int leeway_at(double x, double y, double real, double imaginary) {
  if (isnan(x) || isnan(y) || isnan(real) || isnan(imaginary))
    return ANY_ZERO | ANY_INFINITY;
  return isinf(x) && isinf(y) ? ANY_ZERO : 0;
}

// A power magnifies the error of a logarithm, and C does not define its special values.
static inline double power_ulps(double x, double y) {
  double size = fabs(x) + fabs(y);
  return size > 1e-6 && size < 1e3 ? 64 : INFINITY;
}
#pragma omp end declare target

#endif

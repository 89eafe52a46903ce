// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Products and quotients of complex numbers agree with the host's, in a file without <complex.h>.
// RUN: %compile-and-run
// FULL-SWEEP: clang
#include "Inputs/complex-functions.h"

static const char *const names[] = {"product", "quotient", "reciprocal", NULL};

// Annex G asks only that an infinity stays one, in either part.
static struct result *put_class(struct result *to, double _Complex z) {
  bool is_infinite = isinf(__real__ z) || isinf(__imag__ z);
  return put(to, is_infinite ? INFINITY : __real__ z, is_infinite ? 0 : __imag__ z, 4, ANY_ZERO);
}

#define ARITHMETIC(name, real)                                                                     \
  static void name(double x, double y, struct result *results) {                                   \
    real _Complex z = __builtin_complex((real)x, (real)y);                                         \
    volatile real _Complex other = __builtin_complex((real)0.5, (real) - 0.25);                    \
    results = put_class(put_class(results, z * other), z * (real)0.125 / other);                   \
    put_class(results, fabs(x) + fabs(y) < DBL_MIN && (x || y) ? 0 : other / z); /* or overflow */ \
  }
ARITHMETIC(doubles, double)
ARITHMETIC(floats, float)

int main(void) {
  SWEEP(doubles, names, false);
  SWEEP(floats, names, true);
  return finish_on_device();
}

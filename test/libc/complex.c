// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of <complex.h> agrees with the host's, in double and float.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run %}
// RUN: %if full %{ %compile -fno-builtin && %t %}
// FULL-SWEEP: clang
#include "Inputs/complex-functions.h"

#include <complex.h>

static const char *const names[] = {COMPLEX_FUNCTIONS(NAME_IN_C) "cpow", NULL};

static struct result *put_complex(struct result *to, double complex z, double complex value,
                                  double ulps) {
  return put(to, creal(value), cimag(value), ulps,
             leeway_at(creal(z), cimag(z), creal(value), cimag(value)));
}

#define PUT_DOUBLE(name, ...) results = put_complex(results, z, name(z), 8);
#define PUT_FLOAT(name, ...) results = put_complex(results, z, name##f(z), 8);

static void doubles(double x, double y, struct result *results) {
  double complex z = __builtin_complex(x, y);
  COMPLEX_FUNCTIONS(PUT_DOUBLE)
  put_complex(results, z, cpow(z, 1.5 - 0.25 * I), power_ulps(x, y));
}

static void floats(double x, double y, struct result *results) {
  float complex z = __builtin_complex((float)x, (float)y);
  COMPLEX_FUNCTIONS(PUT_FLOAT)
  put_complex(results, z, cpowf(z, 1.5F - 0.25F * I), power_ulps(x, y));
}

int main(void) {
  SWEEP(doubles, names, false);
  SWEEP(floats, names, true);
  return finish_on_device();
}

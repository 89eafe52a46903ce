// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls a list of mathematical functions with every pair of some telling numbers, on the device and
// on the host, and compares the results. For C and C++.
#ifndef OMPWAVE_TEST_SWEEP_H
#define OMPWAVE_TEST_SWEEP_H

#include "check.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

// Each is also used negated, and those beyond float's range also stand for its zero and infinity.
static const double magnitudes[] = {
    0, DBL_TRUE_MIN, 1e-160, 3e-42, 1e-20, 1e-5,  0.3,   0.5,     0.8,   0.99999, 1,        1.5,
    2, 2.5,          7.25,   30,    89.2,  710.1, 1.5e9, FLT_MAX, 1e200, DBL_MAX, INFINITY, NAN};
enum { VALUES = 2 * sizeof magnitudes / sizeof *magnitudes, PAIRS = VALUES * VALUES, MOST = 80 };

// How two results may differ.
enum {
  ANY_ZERO = 1,     // in the sign of a zero
  ANY_INFINITY = 2, // in the sign of an infinity
  ABSOLUTE = 4,     // as much as they might if they were 1
};

struct result {
  double real, imaginary;
  float ulps; // of the larger part
  int leeway;
};

#pragma omp begin declare target
static inline struct result *put(struct result *to, double real, double imaginary, double ulps,
                                 int leeway) {
  to->real = real;
  to->imaginary = imaginary;
  to->ulps = (float)ulps;
  to->leeway = leeway;
  return to + 1;
}
#pragma omp end declare target

static inline bool agrees(double got, double want, double tolerance, int leeway) {
  if (isnan(got) || isnan(want))
    return isnan(got) && isnan(want);
  if (isinf(want))
    return got == want || (got == -want && leeway & ANY_INFINITY);
  if (got == 0 && want == 0)
    return !signbit(got) == !signbit(want) || leeway & ANY_ZERO;
  if (isinf(got)) // one unit beyond the largest number
    return tolerance > 0 && want == copysign(DBL_MAX, got);
  return fabs(got - want) <= tolerance;
}

static inline double finite_magnitude(double value) { return isfinite(value) ? fabs(value) : 0; }

static inline bool results_agree(struct result got, struct result want, bool is_float) {
  if (isinf(want.ulps)) // the result is unspecified, or ill-conditioned
    return true;
  double scale = fmax(finite_magnitude(want.real), finite_magnitude(want.imaginary));
  scale = fmax(scale, want.leeway & ABSOLUTE ? 1 : is_float ? FLT_MIN : DBL_MIN);
  double tolerance = scale * (is_float ? FLT_EPSILON : DBL_EPSILON) * want.ulps;
  return agrees(got.real, want.real, tolerance, want.leeway) &&
         agrees(got.imaginary, want.imaginary, tolerance, want.leeway);
}

static inline double value_at(int index) {
  return index % 2 ? -magnitudes[index / 2] : magnitudes[index / 2];
}

static inline void compare(const char *title, const char *const *names, bool is_float,
                           const struct result *got, const struct result *want) {
  for (int function = 0; names[function]; function++) {
    int wrong = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
      struct result a = got[pair * MOST + function], b = want[pair * MOST + function];
      if (!results_agree(a, b, is_float) && wrong++ < 2)
        fprintf(stderr, "%s: %s at %g, %g is (%.17g, %.17g), not (%.17g, %.17g)\n", title,
                names[function], value_at(pair / VALUES), value_at(pair % VALUES), a.real,
                a.imaginary, b.real, b.imaginary);
    }
    EXPECT_EQ(wrong, 0);
  }
}

// `evaluate(x, y, results)` puts a result for each of `names`, which a null pointer ends.
#define SWEEP(evaluate, names, is_float)                                                           \
  do {                                                                                             \
    static struct result got[PAIRS * MOST], want[PAIRS * MOST];                                    \
    double values[VALUES];                                                                         \
    for (int i = 0; i < VALUES; i++)                                                               \
      values[i] = value_at(i);                                                                     \
    _Pragma("omp target teams distribute parallel for map(from : got)") for (int i = 0; i < PAIRS; \
                                                                             i++)                  \
        evaluate(values[i / VALUES], values[i % VALUES], got + i * MOST);                          \
    for (int i = 0; i < PAIRS; i++)                                                                \
      evaluate(values[i / VALUES], values[i % VALUES], want + i * MOST);                           \
    compare(#evaluate, names, is_float, got, want);                                                \
  } while (0)

#endif

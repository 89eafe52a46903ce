// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What clang calls for the product and quotient of complex numbers. Its headers define these too,
// but a file can use _Complex without them. As C11's Annex G asks, an infinity stays one where the
// plain formula gives NaN in both parts.
#include "target_common.h"

struct parts {
  double x, y;
};

INLINE bool is_infinite(struct parts z) { return __builtin_isinf(z.x) || __builtin_isinf(z.y); }
INLINE bool is_finite(struct parts z) { return __builtin_isfinite(z.x) && __builtin_isfinite(z.y); }
INLINE bool is_lost(struct parts z) { return __builtin_isnan(z.x) && __builtin_isnan(z.y); }

INLINE struct parts times(struct parts a, struct parts b) {
  return (struct parts){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

INLINE struct parts scaled(struct parts z, double factor) {
  return (struct parts){z.x * factor, z.y * factor};
}

// A finite number that points the same way.
static struct parts direction(struct parts z) {
  if (is_infinite(z))
    return (struct parts){__builtin_copysign(__builtin_isinf(z.x) != 0, z.x),
                          __builtin_copysign(__builtin_isinf(z.y) != 0, z.y)};
  return (struct parts){__builtin_isnan(z.x) ? 0 : z.x, __builtin_isnan(z.y) ? 0 : z.y};
}

static struct parts product(struct parts a, struct parts b) {
  struct parts result = times(a, b);
  if (is_lost(result) && (is_infinite(a) || is_infinite(b)))
    return scaled(times(direction(a), direction(b)), __builtin_inf());
  return result;
}

// A power of two that takes the number to where products neither overflow nor underflow.
static double taming_factor(struct parts z) {
  double size = __builtin_fmax(__builtin_fabs(z.x), __builtin_fabs(z.y));
  return size > 0x1p400 ? 0x1p-600 : size < 0x1p-400 ? 0x1p600 : 1;
}

static struct parts quotient(struct parts a, struct parts b) {
  b.y = -b.y;
  if (b.x == 0 && b.y == 0)
    return scaled(a, __builtin_copysign(__builtin_inf(), b.x));
  if (is_infinite(a) && is_finite(b))
    return scaled(times(direction(a), b), __builtin_inf());
  if (is_finite(a) && is_infinite(b))
    return scaled(times(scaled(a, 0.5), direction(b)), 0);
  double a_factor = taming_factor(a), b_factor = taming_factor(b);
  b = scaled(b, b_factor);
  double norm = b.x * b.x + b.y * b.y;
  struct parts result = times(scaled(a, a_factor), b);
  result = (struct parts){result.x / norm, result.y / norm};
  return a_factor == b_factor ? result : scaled(scaled(result, b_factor), 1 / a_factor);
}

#define OPERATION(name, real, operation)                                                           \
  LIBC real _Complex name(real a, real b, real c, real d) {                                        \
    struct parts z = operation((struct parts){a, b}, (struct parts){c, d});                        \
    return __builtin_complex((real)z.x, (real)z.y);                                                \
  }
OPERATION(__muldc3, double, product)
OPERATION(__mulsc3, float, product)
OPERATION(__divdc3, double, quotient)
OPERATION(__divsc3, float, quotient)

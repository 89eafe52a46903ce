// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang refuses long double in device code, except in a system header's templates.
#ifndef OMPWAVE_LONG_OPERATIONS_H
#define OMPWAVE_LONG_OPERATIONS_H

#include <cmath>

enum { RESULTS = 16 };
struct Results {
  double values[RESULTS];
};

// Each result comes with what rounding it to double loses, so that all of its digits count.
template <typename Long> Results operate(double left, double right) {
  const Long x = left;
  const Long y = Long(right) / 3;
  const Long exact[] = {x + y, x - y, -x * y, x / y, std::fabs(x * x * x * y) / x / x};
  Results results = {};
  double *next = results.values;
  for (const Long value : exact) {
    const auto rounded = static_cast<double>(value);
    *next++ = rounded;
    *next++ = static_cast<double>(value - rounded);
  }
  *next++ = static_cast<float>(y);
  *next++ = (x < y) + 2 * (x == y) + 4 * (x >= y) + 8 * (x != y);
  *next++ = std::fabs(left) < 1e18 ? static_cast<double>(static_cast<long>(x * 5) % 1000) : 0;
  *next++ = static_cast<double>(Long(~0UL - (left > 0)) - Long(-5L * (right > 0)) - 0x1p64L);
  *next++ = static_cast<double>(std::log(x));
#ifdef MISSING
  *next = static_cast<double>(__builtin_elementwise_sqrt(x));
#endif
  return results;
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <cmath> takes integers on the device as it does on the host, beside <complex> and the rest.
// RUN: %compile-and-run
// RUN: %compile-O0-and-run
// FULL-SWEEP: clang
#include "check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

using Results = std::array<double, 30>;

static Results evaluate(int zero, long two) {
  const std::complex<double> z(zero + 1, two);
  return {std::acos(zero),
          std::acosh(two),
          std::asin(zero),
          std::asinh(two),
          std::atan(two),
          std::atanh(zero),
          std::cbrt(two),
          std::cos(two),
          std::cosh(two),
          std::erf(two),
          std::erfc(two),
          std::exp(two),
          std::exp2(two),
          std::expm1(two),
          static_cast<double>(std::ilogb(two)),
          std::lgamma(two),
          std::log(two),
          std::log10(two),
          std::log1p(two),
          std::log2(two),
          std::logb(two),
          std::sin(two),
          std::sinh(two),
          std::tan(two),
          std::tanh(two),
          std::tgamma(two),
          std::sqrt(two),
          std::pow(1.5, two),
          std::atan2(zero + 1, two),
          std::abs(std::exp(z) / z)};
}

int main(int argc, char ** /*argv*/) {
  const Results expected = evaluate(argc - 1, argc + 1);
  Results actual{};
#pragma omp target map(from : actual)
  actual = evaluate(argc - 1, argc + 1);
  for (size_t i = 0; i < actual.size(); i++)
    EXPECT(std::abs(actual[i] - expected[i]) <= 1e-14 * std::max(1.0, std::abs(expected[i])));
  return finish_on_device();
}

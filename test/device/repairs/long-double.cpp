// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Inside a system header's templates, long double gives the host's bits.
// REQUIRES: passes
// RUN: %compile -isystem %S/Inputs && %t
// RUN: %compile -isystem %S/Inputs -g -O0 %if !full %{ -DDRAWS=4 %} && %t
// FULL-SWEEP: clang
// RUN: not %compile -isystem %S/Inputs -DMISSING 2>&1 | FileCheck %s
// CHECK: the device has no sqrt of a long double; use double
// TIDY: -isystem test/device/repairs/Inputs
#include "check.h"

#include <long_operations.h>
#include <random>

#ifndef DRAWS
#define DRAWS 64
#endif

template <typename Engine, typename Real> static void draw() {
  auto first = [](unsigned seed) {
    Engine engine(seed);
    return std::generate_canonical<Real, 64>(engine);
  };
  Real drawn[DRAWS];
#pragma omp target teams distribute parallel for map(drawn)
  for (int i = 0; i < DRAWS; i++)
    drawn[i] = first(i + 1);
  for (int i = 0; i < DRAWS; i++)
    EXPECT(std::fabs(drawn[i] - first(i + 1)) <= std::numeric_limits<Real>::epsilon());
}

int main() {
  const double numbers[] = {0,      -0.0,    1,     -3,     0.1,      1e300,     -7e-310,
                            0x1p63, 1 / 3.0, 1e-20, 0x1p24, HUGE_VAL, -HUGE_VAL, NAN};
  constexpr int count = sizeof numbers / sizeof *numbers;
  static Results results[count * count];
#pragma omp target teams distribute parallel for map(results)
  for (int i = 0; i < count * count; i++)
    results[i] = operate<long double>(numbers[i / count], numbers[i % count]);
  for (int i = 0; i < count * count; i++) {
    const Results expected = operate<long double>(numbers[i / count], numbers[i % count]);
    for (int k = 0; k < RESULTS; k++) {
      const double got = results[i].values[k];
      const double wanted = expected.values[k];
      EXPECT_EQ(got == wanted ? std::signbit(got) == std::signbit(wanted) ? -1 : k
                : std::isnan(got) && std::isnan(wanted) ? -1
                                                        : k,
                -1);
    }
  }
  draw<std::minstd_rand, double>();
  draw<std::ranlux24_base, float>();
  return finish_on_device();
}

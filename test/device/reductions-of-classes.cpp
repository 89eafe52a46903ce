// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// User-defined and std::complex reductions. An operator never sees a value that no thread made.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run %}
#include "check.h"

#include <complex>

namespace {
constexpr int N = 777;
constexpr short MARK = 1234;

struct Least {
  float value = 1e9F;
  int index = -1;
  short mark = MARK;
};

Least lesser(const Least &a, const Least &b) {
  EXPECT(a.mark == MARK && b.mark == MARK);
  return b.value < a.value ? b : a;
}
} // namespace

#pragma omp declare reduction(least:Least : omp_out = lesser(omp_out, omp_in))

int main() {
  for (int threads : {5, 70}) {
    Least found;
    std::complex<double> sum;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(threads)                \
    reduction(least : found) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
      found = lesser(found, {static_cast<float>((i - 500) * (i - 500)), i, MARK});
      sum += std::complex<double>(1, i);
    }
    EXPECT_EQ(found.index, 500);
    EXPECT_EQ(sum.real(), N);
    EXPECT_EQ(sum.imag(), N * (N - 1) / 2);
  }
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A small array of bytes lives in one register, and each keeps to its own bits.
// RUN: %compile-and-run
// SWEEP: clang
#include "check.h"

enum { N = 65 };

#pragma omp begin declare target
__attribute__((noinline)) static void add_hash(const unsigned *in, unsigned *out, int first) {
  unsigned char sums[2] = {1, 1};
#pragma unroll 2
  for (int i = 0; i < N; i++)
    sums[(first + i) % 2] += in[i] % 16 - 7;
  out[first] += sums[0] * 31 + sums[1];
}
#pragma omp end declare target

int main(void) {
  unsigned in[N];
  unsigned hashes[2] = {0};
  unsigned expected[2] = {0};
  for (int i = 0; i < N; i++)
    in[i] = i * 7;
#pragma omp target parallel for map(to : in) map(hashes)
  for (int first = 0; first < 2; first++)
    add_hash(in, hashes, first);
  for (int first = 0; first < 2; first++) {
    add_hash(in, expected, first);
    EXPECT_EQ(hashes[first], expected[first]);
  }
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Three sums, the minimum and the maximum, in a grid-stride loop.
#include "reduce.cuh"

struct Moments {
  double first, second, third, least, most;
  __device__ void combine(const Moments &other) {
    first += other.first;
    second += other.second;
    third += other.third;
    least = other.least < least ? other.least : least;
    most = other.most > most ? other.most : most;
  }
};

__global__ void moments(long n, const double *a, Moments *blocks, Moments *result) {
  const Moments identity = {0, 0, 0, 1e300, -1e300};
  Moments own = identity;
  for (long i = (long)blockIdx.x * THREADS + threadIdx.x; i < n; i += (long)gridDim.x * THREADS) {
    double x = a[i];
    own.combine({x, x * x, x * x * x, x, x});
  }
  over_grid(own, identity, blocks, result);
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *a = device_samples(n, 3), expected[3];
  add_moments(n, 3, expected);
  static unsigned count = resident_blocks(moments, n);
  static Moments *result = pinned<Moments>(count), *blocks = on_device(result, count);
  measure(argc, argv, [] {
    *result = {};
    moments<<<count, THREADS>>>(n, a, blocks, result);
    wait();
    require(result->first == expected[0] && result->second == expected[1] &&
                result->third == expected[2] && result->least == 1 && result->most == 13,
            "the moments");
  });
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A copy of SIZE doubles in pinned memory: to the device, or with -DBACK from it.
#include "common.cuh"

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *host = pinned<double>(n), *device = device_samples(n, 5);
  for (long i = 0; i < n; i++)
    host[i] = sample(i, 3);
  measure(argc, argv, [] {
#ifdef BACK
    check(cudaMemcpyAsync(host, device, n * sizeof *host, cudaMemcpyDeviceToHost));
#else
    check(cudaMemcpyAsync(device, host, n * sizeof *host, cudaMemcpyHostToDevice));
#endif
    wait();
  });
  double *copy = host_copy(device, n);
  for (long i = 0; i < n; i++)
    require(copy[i] == host[i], "the data arrived");
}

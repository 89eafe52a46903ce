// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "scale.h"

#include <hip/hip_runtime.h>

__global__ static void scale_kernel(double *to, const double *from, double factor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    to[i] = factor * from[i];
}

hipError_t scale(double *to, const double *from, double factor, int count, hipStream_t stream) {
  const int threads = 256;
  scale_kernel<<<(count + threads - 1) / threads, threads, 0, stream>>>(to, from, factor, count);
  return hipGetLastError();
}

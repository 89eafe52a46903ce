// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The points of the stencil workloads, for the host and for both kinds of kernel.
#ifndef BENCH_STENCILS_H
#define BENCH_STENCILS_H

#include "timing.h"

#ifdef __CUDACC__
#define POINT __host__ __device__ static inline
#else
#define POINT static inline
#endif

POINT double residual_at(const double *u, int n, int i, int j) {
  const double *at = u + (long)i * n + j;
  return __builtin_fabs(at[-n] + at[n] + at[-1] + at[1] - 4 * *at);
}

POINT double stencil_at(const double *u, int n, int i, int j, int k) {
  const double *at = u + ((long)i * n + j) * n + k;
  long plane = (long)n * n;
  return at[-plane] + at[plane] + at[-n] + at[n] + at[-1] + at[1] - 6 * *at;
}

static inline double largest_residual(const double *u, int n) {
  double most = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      most = residual_at(u, n, i, j) > most ? residual_at(u, n, i, j) : most;
  return most;
}

static inline void check_stencil(const double *u, const double *out, int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        require(out[((long)i * n + j) * n + k] == stencil_at(u, n, i, j, k), "the stencil");
}

#endif

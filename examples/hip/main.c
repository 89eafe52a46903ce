// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP and HIP in one program: each uses the other's memory, and an interop object orders their
// work both ways. A library of ROCm's, such as rocBLAS, is called just as `scale` is here.
//
//   clang -x hip --offload-arch=gfx90a -O2 -c scale.hip
//   clang --config=clang-22.cfg -fopenmp --offload-arch=gfx90a -O2 -D__HIP_PLATFORM_AMD__ \
//     -I$ROCM_PATH/include main.c scale.o -L$ROCM_PATH/lib -lamdhip64
#include "scale.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10000 };

static void require(int condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "hip: %s failed\n", what);
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  static double x[N]; // OpenMP maps this
  double *y = NULL;   // and HIP allocates this
  double sum = 0;
  require(hipSetDevice(omp_get_default_device()) == hipSuccess, "hipSetDevice");
  require(hipMalloc((void **)&y, N * sizeof *y) == hipSuccess, "hipMalloc");

#pragma omp target data map(alloc : x)
  {
#pragma omp target teams distribute parallel for nowait depend(out : x)
    for (int i = 0; i < N; i++)
      x[i] = i;

    // The stream is ready once the region above is done.
    omp_interop_t interop = omp_interop_none;
#pragma omp interop init(prefer_type("hip"), targetsync : interop) depend(in : x)
    require(omp_get_interop_int(interop, omp_ipr_fr_id, NULL) == omp_ifr_hip, "interop");
    hipStream_t stream = omp_get_interop_ptr(interop, omp_ipr_targetsync, NULL);

#pragma omp target data use_device_addr(x)
    require(scale(y, x, 3, N, stream) == hipSuccess, "the launch");

    // The region below starts once the stream is done.
#pragma omp interop destroy(interop) depend(out : y)
#pragma omp target teams distribute parallel for is_device_ptr(y) reduction(+ : sum) depend(in : y)
    for (int i = 0; i < N; i++)
      sum += y[i];
  }

  require(hipFree(y) == hipSuccess, "hipFree");
  require(sum == 3.0 * N * (N - 1) / 2, "the sum");
  printf("hip: %d numbers went from OpenMP through HIP and back: ok\n", N);
}

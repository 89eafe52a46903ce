// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Both sides are slow, so that the other would overtake them if nothing ordered their work. The
// argument is the runtime that interop should name.
// TIDY: -Iexamples/hip
#include "check.h"
#include "scale.h"

#include <string.h>
#include <unistd.h>

enum { N = 500 };

static void dawdle(hipStream_t stream, hipError_t status, void *unused) {
  (void)stream, (void)status, (void)unused;
  usleep(200000);
}

int main(int argc, char **argv) {
  int device = omp_get_default_device();
  omp_interop_t interop = omp_interop_none;
#pragma omp interop init(targetsync : interop)
  EXPECT(argc == 2 && strcmp(omp_get_interop_str(interop, omp_ipr_fr_name, NULL), argv[1]) == 0);
  if (omp_get_interop_int(interop, omp_ipr_fr_id, NULL) != omp_ifr_hip)
    return finish_on_device();
  EXPECT_EQ((intptr_t)omp_get_interop_ptr(interop, omp_ipr_device, NULL), device);
  hipStream_t stream = omp_get_interop_ptr(interop, omp_ipr_targetsync, NULL);
  EXPECT_EQ(hipSetDevice(device), hipSuccess);

  double *x = omp_target_alloc(N * sizeof *x, device), *y = NULL, last = 0;
  EXPECT_EQ(hipMalloc((void **)&y, N * sizeof *y), hipSuccess);
  for (int round = 1; round <= 2; round++) {
#pragma omp target is_device_ptr(x) nowait depend(out : x)
    {
      for (double end = omp_get_wtime() + 0.2; omp_get_wtime() < end;) {
      }
      for (int i = 0; i < N; i++)
        x[i] = round * i;
    }
#pragma omp interop use(interop) depend(in : x)
    EXPECT_EQ(scale(y, x, 2, N, stream), hipSuccess);
    EXPECT_EQ(hipStreamAddCallback(stream, dawdle, NULL, 0), hipSuccess);
    EXPECT_EQ(scale(y, y, 5, N, stream), hipSuccess);
#pragma omp interop use(interop) nowait depend(out : y)
#pragma omp target is_device_ptr(y) map(from : last) depend(in : y)
    last = y[N - 1];
    EXPECT(last == 10.0 * round * (N - 1));
  }
#pragma omp interop destroy(interop)

  // OpenMP's copies take HIP's memory.
  double copy[N];
  EXPECT_EQ(omp_target_memcpy(copy, y, sizeof copy, 0, 0, omp_get_initial_device(), device), 0);
  EXPECT(copy[1] == 20);
  EXPECT_EQ(hipFree(y), hipSuccess);
  omp_target_free(x, device);
  return finish_on_device();
}

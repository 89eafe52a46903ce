// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// dyn_groupprivate gives each team memory, in LDS or as its fallback says; and fb_nullify holds.
// RUN: %offload-23 -O2 -fopenmp-version=61 %s -o %t && %t
// RUN: not %t too-large 2>&1 | FileCheck %s
// CHECK: needs {{[0-9]+}} bytes of static and 1000000 of dynamic LDS
#include "check.h"

// The omp.h that this test gets is that of LLVM 22.
#pragma omp begin declare target
void *omp_get_dyn_gprivate_ptr(size_t offset, int group);
size_t omp_get_dyn_gprivate_size(int group);
size_t omp_get_dyn_gprivate_memspace(int group);
#pragma omp end declare target
size_t omp_get_gprivate_limit(int device, int group);
enum { NO_SPACE = 0, GROUP_SPACE = 5, DEFAULT_SPACE = 99, LARGE = 1000000 };

static int use(size_t size, size_t space) {
  EXPECT_EQ(omp_get_dyn_gprivate_size(0), size);
  EXPECT_EQ(omp_get_dyn_gprivate_memspace(0), space);
  if (!size)
    return omp_get_dyn_gprivate_ptr(0, 0) == NULL;
  int *last = omp_get_dyn_gprivate_ptr(size - sizeof *last, 0);
  *last = omp_get_team_num();
#pragma omp parallel num_threads(5)
#pragma omp atomic
  *last += 100;
  return *last == omp_get_team_num() + 500;
}

int main(int argc, char **argv) {
  (void)argv;
  int right = 0;
#if __clang_major__ >= 23
  if (argc > 1) {
#pragma omp target dyn_groupprivate(fallback(abort) : LARGE)
    use(0, NO_SPACE);
  }
#pragma omp target teams num_teams(3) reduction(+ : right) dyn_groupprivate(256)
  right += use(256, GROUP_SPACE);
#pragma omp target teams num_teams(3) reduction(+ : right) dyn_groupprivate(LARGE)
  right += use(LARGE, DEFAULT_SPACE);
#pragma omp target teams num_teams(3) reduction(+ : right) dyn_groupprivate(fallback(null) : LARGE)
  right += use(0, NO_SPACE);

  int *absent = &argc;
#pragma omp target data use_device_ptr(fb_nullify : absent)
  EXPECT(absent == NULL);
#endif
#pragma omp target map(right)
  right += use(0, NO_SPACE);
  EXPECT_EQ(right, 10);
  EXPECT(omp_get_gprivate_limit(0, 0) >= 48 << 10 && omp_get_dyn_gprivate_size(0) == 0);
  return finish_on_device() + argc - 1;
}

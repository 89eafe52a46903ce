// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that has no target region. Its task calls entry points that libomptarget wraps,
// and its allocator needs omp.h and libomp to agree on the memory spaces.
#include <omp.h>

int main(void) {
  omp_destroy_allocator(omp_init_allocator(omp_default_mem_space, 0, 0));
  int status = 1;
#pragma omp task shared(status) depend(out : status)
  status = 0;
#pragma omp taskwait
  return status;
}

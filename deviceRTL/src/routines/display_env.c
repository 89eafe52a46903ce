// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// omp_display_env: the initial values of the ICVs on this device.
#include "core/environment.h"
#include "libc/printf.h"
#include "memory/heap.h"

EXTERN void omp_display_env(int verbose) {
  fprintf(stderr,
          "OPENMP DISPLAY ENVIRONMENT BEGIN\n"
          "  _OPENMP='202111'\n"
          "  [device] OMP_ALLOCATOR='omp_default_mem_alloc'\n"
          "  [device] OMP_CANCELLATION='%s'\n"
          "  [device] OMP_DYNAMIC='FALSE'\n"
          "  [device] OMP_MAX_ACTIVE_LEVELS='1'\n"
          "  [device] OMP_MAX_TASK_PRIORITY='0'\n"
          "  [device] OMP_PROC_BIND='FALSE'\n"
          "  [device] OMP_SCHEDULE='STATIC,1'\n",
          __ompwave_device_info.cancellation ? "TRUE" : "FALSE");
  if (verbose)
    fprintf(stderr, "  [device] LIBOMPTARGET_HEAP_SIZE='%" PRIu64 "'\n", __ompwave_heap_size());
  fprintf(stderr, "OPENMP DISPLAY ENVIRONMENT END\n");
}

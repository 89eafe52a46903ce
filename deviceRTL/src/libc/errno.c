// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An errno for each thread. Only a kernel that can reach it has it.
#include "libc/errors.h"

#include "core/services.h"
#include "core/threads.h"
#include "workarounds/indirect_lds.h"
#include "workarounds/spmd_conversion.h"

static SHARED int errors[MAX_THREADS_PER_TEAM];

LIBC int *__errno_location(void) {
  forbid_spmd_conversion();
  show_lds_use(&__ompwave_services, (void *)__errno_location);
  return (int *)&errors[thread_slot()];
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: OpenMPOpt takes it that no parallel region is behind an entry point that it knows, other
// than __kmpc_omp_task. For a region in any other task the workers then run another region's body,
// or there are none, or the region is taken for the outermost.
// Compilers: clang 19 and 22.
// Test: test/device/regions-in-tasks.c
#ifndef OMPWAVE_REGIONS_IN_TASKS_H
#define OMPWAVE_REGIONS_IN_TASKS_H

#include "target_impl.h"

// Defines an entry point as another name of `function`. OpenMPOpt knows only functions by name.
#define ENTRY_THAT_RUNS_TASKS(entry, function)                                                     \
  EXTERN __typeof__(function)(entry) __attribute__((alias(#function)))

#endif

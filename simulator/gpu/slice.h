// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A worker's turn with a workgroup.
#ifndef SIMULATOR_SLICE_H
#define SIMULATOR_SLICE_H

#include "gpu/workgroup.h"

typedef enum {
  SLICE_USED,
  SLICE_SLEPT, // every wave that ran executed s_sleep
  SLICE_STUCK, // nothing will change until another workgroup or the host writes memory
  SLICE_ENDED, // the waves ended, or their queue is halted
} slice_result;

slice_result workgroup_run_slice(workgroup *group);

#endif

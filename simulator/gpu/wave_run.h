// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs one wave of a workgroup, and keeps the workgroup's barrier.
#ifndef SIMULATOR_WAVE_RUN_H
#define SIMULATOR_WAVE_RUN_H

#include "gpu/workgroup.h"

// Runs a wave that is WAVE_RUNNING, and acts on why it stopped. A fault halts the queue.
isa_stop_reason workgroup_run_wave(workgroup *group, wave *wave, uint64_t budget);
bool workgroup_has_ended(const workgroup *group);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each of these halts the queue, explains on standard error, then raises the fault as ROCr would.
// A queue that is already halted gets no second report.
#ifndef SIMULATOR_REPORT_H
#define SIMULATOR_REPORT_H

#include "gpu/workgroup.h"

void report_fault(const workgroup *group, const wave *wave, const isa_stop *stop);
void report_no_memory(const dispatch *launch);
// `crowded_out` is a dispatch whose remaining workgroups find no room, or null.
void report_deadlock(const workgroup_list *stuck, const dispatch *crowded_out, bool host_blocked);

#endif

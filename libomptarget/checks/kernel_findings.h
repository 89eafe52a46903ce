// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds what only the runtime knows to a finding of the simulator's: the variable, and the mend.
#ifndef OMPWAVE_KERNEL_FINDINGS_H
#define OMPWAVE_KERNEL_FINDINGS_H

#include <stdint.h>

// It is called on a thread of the simulator. `address` is 0 unless it is in global memory.
void explain_kernel_finding(const char *kind, uint64_t address);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The layer that is in use.
#include "gpu/front_end.h"

const front_end_table *front_end;

void raise_memory_fault(const agent *gpu, uint64_t address, uint32_t reasons) {
  front_end->raise_memory_fault(gpu, address - address % PAGE_BYTES, reasons);
}

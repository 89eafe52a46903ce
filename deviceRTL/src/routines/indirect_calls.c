// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From the host address of a `declare target indirect` function to its address on the device.
#include "core/environment.h"

// Any other address, such as one taken on the device, comes back as it is.
EXTERN void *__llvm_omp_indirect_call_lookup(void *function) {
  const struct indirect_call *table = (void *)__omp_rtl_device_environment.indirect_call_table;
  uint64_t low = 0;
  for (uint64_t high = __omp_rtl_device_environment.indirect_call_count; low < high;) {
    uint64_t middle = low + (high - low) / 2;
    if (table[middle].host_address == (uintptr_t)function)
      return (void *)table[middle].device_address;
    if (table[middle].host_address < (uintptr_t)function)
      low = middle + 1;
    else
      high = middle;
  }
  return function;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What follows an AMD kernel's own arguments, as AMDGPUUsage lays it out for code objects 5 and 6.
// The compiler leaves it out of the kernarg segment of a kernel that reads none of it.
#ifndef OMPWAVE_IMPLICIT_ARGUMENTS_H
#define OMPWAVE_IMPLICIT_ARGUMENTS_H

#include <stddef.h>
#include <stdint.h>

struct implicit_arguments {
  uint32_t block_count[3];
  uint16_t group_size[3];
  uint8_t remainders_and_offsets[46];
  uint16_t grid_dimensions;
  uint16_t unused;
  // A THREAD_MAPPING_* of kernel_abi.h. The ABI leaves this word unused, and LLVM's host zeroes it.
  uint32_t thread_mapping;
  uint8_t device_libs_buffers[48];
  uint32_t dynamic_lds_size;
  uint8_t only_before_gfx9[132];
};
_Static_assert(offsetof(struct implicit_arguments, group_size) == 12, "AMDGPUUsage");
_Static_assert(offsetof(struct implicit_arguments, grid_dimensions) == 64, "AMDGPUUsage");
_Static_assert(offsetof(struct implicit_arguments, thread_mapping) == 68,
               "released images read it");
_Static_assert(offsetof(struct implicit_arguments, dynamic_lds_size) == 120, "AMDGPUUsage");
_Static_assert(sizeof(struct implicit_arguments) == 256, "AMDGPUUsage");

#endif

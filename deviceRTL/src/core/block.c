// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A block's state.
#include "core/block.h"

DEVICE SHARED uint8_t __ompwave_exec_mode;
DEVICE SHARED uint8_t __ompwave_may_nest;
DEVICE SHARED uint32_t __ompwave_largest_block;
DEVICE struct launch_environment *SHARED __ompwave_launch;
DEVICE SHARED bool __ompwave_is_one_region;
DEVICE SHARED uint8_t __ompwave_parallel_level;
DEVICE SHARED uint32_t __ompwave_outermost_slots;

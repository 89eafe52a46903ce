// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The HSA headers, with their functions exported, and the numbers that ROCr added after 5.2.3.
#ifndef SIMULATOR_HSA_API_H
#define SIMULATOR_HSA_API_H

#pragma GCC visibility push(default)
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#pragma GCC visibility pop

#include <string.h>

enum {
  SYSTEM_INFO_XNACK_ENABLED = 0x206,
  AGENT_INFO_MEMORY_AVAIL = 0xA015,
  AGENT_INFO_TIMESTAMP_FREQUENCY = 0xA016,
  AGENT_INFO_NUM_XCC = 0xA111,
  AGENT_INFO_NEAREST_CPU = 0xA113,
  AGENT_INFO_MEMORY_PROPERTIES = 0xA114,
  MEMORY_PROPERTY_AGENT_IS_APU = 1, // the number of a bit, as ROCr sets it
  POOL_INFO_LOCATION = 17,
  POOL_INFO_RUNTIME_ALLOC_REC_GRANULE = 18,
};

static inline bool signal_satisfies(hsa_signal_value_t value, hsa_signal_condition_t condition,
                                    hsa_signal_value_t compare) {
  switch (condition) {
  case HSA_SIGNAL_CONDITION_EQ:
    return value == compare;
  case HSA_SIGNAL_CONDITION_NE:
    return value != compare;
  case HSA_SIGNAL_CONDITION_LT:
    return value < compare;
  default:
    return value >= compare;
  }
}

// Stores the answer to a get_info call, whose `value` need not be aligned.
#define ANSWER(value, type, ...)                                                                   \
  (memcpy(value, &(type){__VA_ARGS__}, sizeof(type)), HSA_STATUS_SUCCESS)

#endif

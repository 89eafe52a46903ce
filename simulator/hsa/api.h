// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the HSA entry points share.
#ifndef SIMULATOR_API_H
#define SIMULATOR_API_H

#include "machine/machine.h"

bool runtime_is_open(void);

#define REQUIRE(condition, error)                                                                  \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return (hsa_status_t)HSA_STATUS_ERROR_##error;                                               \
  } while (0)

#define REQUIRE_OPEN() REQUIRE(runtime_is_open(), NOT_INITIALIZED)

// False if one of the handles is no agent's.
bool agents_to_set(const hsa_agent_t *handles, size_t count, agent_set *set);

#endif

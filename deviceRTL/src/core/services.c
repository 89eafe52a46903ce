// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The globals through which the host learns the pool's size and hands over its memory.
#include "core/services.h"

PLUGIN_ACCESSIBLE struct services_descriptor __ompwave_services = {
    .version = SERVICES_VERSION,
    .state_pool_header_size = offsetof(struct state_pool, objects),
    .state_pool_size = sizeof(struct state_pool),
};

PLUGIN_ACCESSIBLE struct checks_descriptor __ompwave_checks = {.version = CHECKS_VERSION};

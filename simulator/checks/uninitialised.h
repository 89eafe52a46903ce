// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds a use of a value that was never written or copied in.
#ifndef SIMULATOR_UNINITIALISED_H
#define SIMULATOR_UNINITIALISED_H

#include "checks/team.h"

// As the functions of an isa_watcher.
void uninitialised_follow(isa_wave *wave, isa_space space, const isa_access *access,
                          isa_undefined *undefined);
void uninitialised_report(isa_wave *wave, isa_use use, unsigned lane, isa_origin origin);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes a second kernel for `teams distribute`, in which a team is part of a wave.
#ifndef OMPWAVE_PASSES_SMALL_TEAMS_H
#define OMPWAVE_PASSES_SMALL_TEAMS_H

#include "support/openmp_ir.h"

namespace ompwave {

// For a generic kernel, which stays as it is.
void add_kernel_of_small_teams(const Kernel &kernel);

} // namespace ompwave

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives each iteration of a flat loop a group of lanes, which share its inner loops.
#ifndef OMPWAVE_PASSES_LANE_GROUPS_H
#define OMPWAVE_PASSES_LANE_GROUPS_H

#include "support/openmp_ir.h"

namespace ompwave {

enum class Groups { UP_TO_TEAM, WITHIN_WAVE };

// Whether the function, or one that it calls, has a simd loop or a nested one.
bool reaches_simd_loop(Function &function);

// For a kernel whose reductions are typed. Null if its inner loops now use the lanes, or it has
// none; or else why they do not. Either way it has lost clang's forms.
const char *form_lane_groups(const Kernel &kernel, Groups groups);

} // namespace ompwave

#endif

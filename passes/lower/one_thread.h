// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The constructs of a region whose team has one thread, as plain code.
#ifndef OMPWAVE_PASSES_ONE_THREAD_H
#define OMPWAVE_PASSES_ONE_THREAD_H

#include "support/openmp_ir.h"

namespace ompwave {

// Replaces each call by what the runtime answers to the one thread of a team.
void answer_for_one_thread(Function &function);

// Makes the loop that `init` begins a plain one with that mark. Null, or else why it cannot.
const char *run_whole(CallInst &init, const char *mark);

// For a flat loop. A region in it runs in the thread that meets it, and so becomes part of the loop
// unless something in it could ask for its level or its threads.
void inline_nested_regions(Function &kernel);

} // namespace ompwave

#endif

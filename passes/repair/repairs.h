// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The repairs of the compiler's faults. Each file says what it mends.
#ifndef OMPWAVE_PASSES_REPAIRS_H
#define OMPWAVE_PASSES_REPAIRS_H

#include "support/llvm.h"

namespace ompwave {

using Repair = void(Module &module, ModuleAnalysisManager &analyses);

// On clang's own IR, in this order. The first makes it valid, and the last three get variables to
// move from the others.
Repair repair_reduction_functions, repair_atomics, repair_scans, repair_pointer_sections,
    repair_simd_reductions, repair_teams_loops, repair_conditional_lastprivates,
    repair_captured_globals, repair_task_reductions_of_globals, repair_shared_variables,
    repair_team_variables, repair_reduced_objects;

// On what the lowerings have left. The link, which sees more, repeats the last three.
Repair repair_reductions, repair_loop_steps, drop_vector_hints, repair_recursions,
    keep_pointer_callers_generic, repair_tail_calls, drop_wave_copy_functions;

// At the end of a compile, on what the optimiser has left.
Repair repair_long_doubles, keep_function_lookup;

// At the start of the link.
Repair repair_recursions_across_files, repair_unoptimised_code;

// At the end of the link.
Repair repair_function_pointers, repair_host_atomics, repair_amd_back_end;

} // namespace ompwave

#endif

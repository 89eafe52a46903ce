// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The steps that flang.cpp puts in order. Each file says what it does.
#ifndef OMPWAVE_PASSES_FORTRAN_STEPS_H
#define OMPWAVE_PASSES_FORTRAN_STEPS_H

#include "support/openmp_ir.h"

namespace ompwave {

// A function that flang made of a construct or of a loop's body.
bool is_outlined(const Function &function);

constexpr StringLiteral COPYPRIVATE = "__kmpc_copyprivate";

bool is_descriptor_type(const Type *type);

// Writes `error stop text`, in host code.
void stop_program(IRBuilder<> &builder, StringRef text);

void repair_sections(Module &host);
void check_trip_counts(Module &host);
void name_list_items(Module &host);
void note_clauses(Module &host);

// With the notes in the host's version of the same file.
void restore_clauses(Module &module, Module &host);
void take_whole_strings(Module &module, Module &host);

void repair_runtime_calls(Module &module);
void repair_critical_sections(Module &module);
void shorten_atomic_sums(Module &module);
void forget_types_of_dummies(Function &function);
void relate_neighbours(Function &function);
void link_mathematics(Module &module);

// A call that runs a whole loop. Its arguments for chunks are null where its kind has none.
bool is_flang_loop(const CallInst &call);
Use *chunk_of_teams(CallInst &loop);
Use *chunk_of_threads(CallInst &loop);
void expand_loops(Module &module);
// The call that begins the loop of `distribute parallel do`, if that is in `function`.
CallInst *loop_across_grid(Function &function);
void divide_collapsed_indexes(Function &function);

// The fork that opens the region of which `function` is the body, or null.
CallInst *fork_of(Function &function);
void unpack_captures(Module &module);
void share_automatic_arrays(Module &module);
void choose_modes(Module &module);

void repair_flang_reductions(Module &module);
// For the reductions across teams that a region's threads call, and not the whole block.
void reduce_teams_from_region(Function &function);

void flatten_flang_loop(const Kernel &kernel);

} // namespace ompwave

#endif

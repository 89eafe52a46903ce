// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction, as clang hands it to the runtime:
//
//     list = {&private_1, &private_2};
//     if (__kmpc_nvptx_..._reduce_nowait_v2(..., list, shuffle, ...) == 1)
//       original_1 = original_1 op private_1, ...;
#ifndef OMPWAVE_PASSES_REDUCTION_CALL_H
#define OMPWAVE_PASSES_REDUCTION_CALL_H

#include "support/openmp_ir.h"

namespace ompwave {

constexpr StringLiteral ANY_REDUCE = "__kmpc_nvptx_";
constexpr StringLiteral PARALLEL_REDUCE = "__kmpc_nvptx_parallel_reduce_nowait_v2";
constexpr StringLiteral TEAMS_REDUCE = "__kmpc_nvptx_teams_reduce_nowait_v2";

struct ReductionCall {
  CallInst *call;
  Use *list, *shuffle;
  SmallVector<Value *> entries; // of the list: private copies, and then the lengths of sections
  Function *combiner;           // of two lists
  BasicBlock *then;             // where the originals are updated
  BasicBlock *done;

  static std::optional<ReductionCall> of(CallInst &call);

  bool is_across_teams() const { return callee_name(*call) == TEAMS_REDUCE; }
  bool has_destructor() const;
};

} // namespace ompwave

#endif

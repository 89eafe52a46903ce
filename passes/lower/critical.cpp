// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//   for (turn = 0; turn < threads in the block; turn++)      for (turn = 0; turn < active lanes; turn++)
//     if (turn == this thread)                          =>     if (turn == this lane's rank among them)
//       critical section;                                        critical section;
#include "lower/critical.h"

namespace ompwave {

void count_only_active_lanes(Module &module) {
  for (CallInst *lanes : calls_of(module, "__kmpc_warp_active_thread_mask")) {
    Instruction *thread = lanes->getNextNode();
    Instruction *threads = thread->getNextNode();
    if (callee_name(*thread) != "__kmpc_get_hardware_thread_id_in_block" ||
        callee_name(*threads) != "__kmpc_get_hardware_num_threads_in_block")
      continue;
    IRBuilder<> builder(thread);
    thread->replaceAllUsesWith(call_library(builder, "__ompwave_rank_among", thread->getType(), {lanes}));
    threads->replaceAllUsesWith(
        builder.CreateTrunc(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, lanes), threads->getType()));
    thread->eraseFromParent();
    threads->eraseFromParent();
  }
}

} // namespace ompwave

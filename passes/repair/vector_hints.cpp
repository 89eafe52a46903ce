// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang tells the optimiser that the iterations of a `simd` loop share no memory, although they all
// use one copy of each private or reduced array and struct. Vectors of them then lose updates.
#include "repair/repairs.h"

namespace ompwave {

// Without the request for vectors, the optimiser also does not warn that it has made none.
void drop_vector_hints(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    for (BasicBlock &block : function)
      if (MDNode *options = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
        block.getTerminator()->setMetadata(
            LLVMContext::MD_loop, makePostTransformationMetadata(
                                      module.getContext(), options,
                                      {"llvm.loop.vectorize.", "llvm.loop.parallel_accesses"}, {}));
}

} // namespace ompwave

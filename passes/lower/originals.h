// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the loads of a reduction's original variables off the end of a kernel.
#ifndef OMPWAVE_PASSES_ORIGINALS_H
#define OMPWAVE_PASSES_ORIGINALS_H

#include "support/openmp_ir.h"

namespace ompwave {

// clang's updates of the originals, after a reduction across teams of scalars.
class Originals {
public:
  // Before the reduction's call is replaced. Empty unless each item has one plain update.
  static std::optional<Originals> of(BasicBlock &then, ArrayRef<AllocaInst *> totals);

  // `call` has taken the place of clang's. It gets a `record` at `own`, and `combiner`.
  void load_early(const Kernel &kernel, CallInst &call, StructType *record, Value *own,
                  Function *combiner) const;

private:
  struct Update {
    AllocaInst *total;
    StoreInst *store;
    SmallVector<LoadInst *> loads;

    Value *original() const { return store->getPointerOperand()->stripPointerCasts(); }
    LoadInst *load(IRBuilder<> &builder) const;
  };

  void tell_host(Function &kernel) const;
  bool may_change_before_update(Function &kernel) const;

  BasicBlock *then = nullptr;
  SmallVector<Update> updates;
};

} // namespace ompwave

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the loads of a reduction's original variables off the end of a kernel.
#ifndef OMPWAVE_PASSES_ORIGINALS_H
#define OMPWAVE_PASSES_ORIGINALS_H

#include "lower/reductions.h"

namespace ompwave {

// clang's updates of the originals, after a reduction across teams of scalars.
class Originals {
public:
  // Before the reduction's call is replaced. Empty unless each item has one plain update.
  static std::optional<Originals> of(const Reduction &reduction);

  // `call` has taken the place of clang's, and its block of words holds a `record`.
  void load_early(const Kernel &kernel, CallInst &call, const Words &words,
                  StructType *record) const;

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

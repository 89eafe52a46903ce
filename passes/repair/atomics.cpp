// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The atomic operations that clang emits and a back end cannot compile, and the one that it leaves
// out: for NVIDIA, clang 22 lets every thread that comes first construct a local static.
#include "repair/repairs.h"
#include "support/openmp_ir.h"

namespace ompwave {

// clang aligns the access to an element of an array of float _Complex as the array is aligned.
static bool is_misaligned(const Instruction &access, Align alignment, Type *type) {
  return alignment.value() < access.getDataLayout().getTypeStoreSize(type);
}

static Value *in_memory(IRBuilder<> &builder, Value *value) {
  Value *slot = stack_variable(*builder.GetInsertBlock()->getParent(), value->getType(), "atomic");
  builder.CreateStore(value, slot);
  return slot;
}

// The library looks at the address.
static CallInst *call_atomic(IRBuilder<> &builder, StringRef name, Type *result, Type *type,
                             Value *pointer, ArrayRef<Value *> values) {
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  SmallVector<Value *> arguments = {builder.getInt64(layout.getTypeStoreSize(type)),
                                    builder.CreateAddrSpaceCast(pointer, builder.getPtrTy())};
  append_range(arguments, values);
  arguments.append(values.size(), builder.getInt32(static_cast<int>(AtomicOrderingCABI::seq_cst)));
  return call_library(builder, name, result, arguments);
}

static void leave_to_library(Instruction &access) {
  IRBuilder<> builder(&access);
  if (auto *load = dyn_cast<LoadInst>(&access);
      load && is_misaligned(access, load->getAlign(), load->getType())) {
    Value *value = in_memory(builder, PoisonValue::get(load->getType()));
    call_atomic(builder, "__atomic_load", builder.getVoidTy(), load->getType(),
                load->getPointerOperand(), {value});
    access.replaceAllUsesWith(builder.CreateLoad(load->getType(), value));
  } else if (auto *store = dyn_cast<StoreInst>(&access);
             store && is_misaligned(access, store->getAlign(), getLoadStoreType(store))) {
    call_atomic(builder, "__atomic_store", builder.getVoidTy(), getLoadStoreType(store),
                store->getPointerOperand(), {in_memory(builder, store->getValueOperand())});
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&access);
             swap && is_misaligned(access, swap->getAlign(), swap->getNewValOperand()->getType())) {
    Type *type = swap->getNewValOperand()->getType();
    Value *seen = in_memory(builder, swap->getCompareOperand());
    Value *is_equal = call_atomic(builder, "__atomic_compare_exchange", builder.getInt1Ty(), type,
                                  swap->getPointerOperand(),
                                  {seen, in_memory(builder, swap->getNewValOperand())});
    Value *pair = builder.CreateInsertValue(PoisonValue::get(swap->getType()),
                                            builder.CreateLoad(type, seen), 0);
    access.replaceAllUsesWith(builder.CreateInsertValue(pair, is_equal, 1));
  } else {
    return;
  }
  access.eraseFromParent();
}

static void flush_before(Instruction &place) {
  IRBuilder<> builder(&place);
  call_library(builder, "__kmpc_flush", builder.getVoidTy(),
               {ConstantPointerNull::get(builder.getPtrTy())});
}

static void relax(AtomicCmpXchgInst &swap) {
  swap.setSuccessOrdering(AtomicOrdering::Monotonic);
  swap.setFailureOrdering(AtomicOrdering::Monotonic);
}
template <typename Access> static void relax(Access &access) {
  access.setOrdering(AtomicOrdering::Monotonic);
}

static AtomicOrdering order_of(const AtomicCmpXchgInst &swap) { return swap.getMergedOrdering(); }
template <typename Access> static AtomicOrdering order_of(const Access &access) {
  return access.getOrdering();
}

// For NVIDIA, LLVM 19 has only relaxed loads and stores, and each version drops an update's order.
template <typename Access> static void order_by_flushes(Access *access) {
  if (!access || !isStrongerThanMonotonic(order_of(*access)))
    return;
  if (isReleaseOrStronger(order_of(*access)))
    flush_before(*access);
  if (isAcquireOrStronger(order_of(*access)))
    flush_before(*access->getNextNode());
  relax(*access);
}

//   if (!guard) { construct(); guard = 1; }
//   =>  if (!load_acquire(&guard) && __cxa_guard_acquire(&guard)) { construct(); release(&guard); }
static void claim_guard(GlobalVariable &guard) {
  SmallVector<Instruction *> accesses;
  for (User *user : guard.users())
    if (isa<LoadInst, StoreInst>(user) && !cast<Instruction>(user)->isAtomic())
      accesses.push_back(cast<Instruction>(user));
  if (accesses.empty())
    return;
  IRBuilder<> builder(guard.getContext());
  auto *wide = new GlobalVariable(*guard.getParent(), builder.getInt64Ty(), false,
                                  guard.getLinkage(), builder.getInt64(0), "", nullptr,
                                  GlobalValue::NotThreadLocal, guard.getAddressSpace());
  wide->copyAttributesFrom(&guard);
  wide->setComdat(guard.getComdat());
  wide->setAlignment(Align(8));
  wide->takeName(&guard);
  guard.replaceAllUsesWith(wide);
  guard.eraseFromParent();
  Value *pointer = builder.CreateAddrSpaceCast(wide, builder.getPtrTy());
  for (Instruction *access : accesses) {
    builder.SetInsertPoint(access);
    if (auto *load = dyn_cast<LoadInst>(access)) {
      load->setAtomic(AtomicOrdering::Acquire);
      auto *test = cast<BranchInst>(load->getParent()->getTerminator());
      Instruction *jump = SplitEdge(load->getParent(), test->getSuccessor(0))->getTerminator();
      builder.SetInsertPoint(jump);
      Value *is_first =
          call_library(builder, "__cxa_guard_acquire", builder.getInt32Ty(), {pointer});
      builder.CreateCondBr(builder.CreateIsNotNull(is_first), jump->getSuccessor(0),
                           test->getSuccessor(1));
      jump->eraseFromParent();
    } else {
      call_library(builder, "__cxa_guard_release", builder.getVoidTy(), {pointer});
      access->eraseFromParent();
    }
  }
}

void repair_atomics(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const bool is_nvptx = Triple(module.getTargetTriple()).isNVPTX();
  for (GlobalVariable &global : make_early_inc_range(module.globals()))
    if (is_nvptx && global.getName().starts_with("_ZGVZ"))
      claim_guard(global);
  for (Function &function : module)
    for (Instruction &each : make_early_inc_range(instructions(function))) {
      if (!each.isAtomic())
        continue;
      if (is_nvptx && LLVM_VERSION_MAJOR < 20) {
        order_by_flushes(dyn_cast<LoadInst>(&each));
        order_by_flushes(dyn_cast<StoreInst>(&each));
      }
      if (is_nvptx) {
        order_by_flushes(dyn_cast<AtomicRMWInst>(&each));
        order_by_flushes(dyn_cast<AtomicCmpXchgInst>(&each));
      }
      leave_to_library(each);
    }
}

} // namespace ompwave

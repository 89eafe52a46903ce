// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang 22 has all threads run a kernel's sequential code if a region follows it, and else gives
// the region no way to its workers. Here a kernel stays SPMD only if it is one loop across the
// grid. The others start out generic, as clang's do, and OpenMPOpt converts those that it can.
#include "fortran/steps.h"

#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/relocation.h"
#include "support/remarks.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace ompwave {

static bool is_in_loop(Instruction &place) {
  return any_of(successors(place.getParent()),
                [&](BasicBlock *next) { return isPotentiallyReachable(next, place.getParent()); });
}

static bool any_thread_may_run(const Instruction &each) {
  if (const auto *store = dyn_cast<StoreInst>(&each))
    return isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  if (const auto *fill = dyn_cast<MemIntrinsic>(&each))
    return isa<AllocaInst>(getUnderlyingObject(fill->getRawDest()));
  return !each.mayWriteToMemory() || is_fork(each) ||
         any_of(ArrayRef<StringRef>{"__kmpc_target_", "__kmpc_global_thread_num", "llvm.stack",
                                    "llvm.lifetime."},
                [&](StringRef prefix) { return callee_name(each).starts_with(prefix); });
}

// Null unless the kernel does nothing but open the region of `distribute parallel do`.
static CallInst *only_region(Function &kernel) {
  const SmallVector<CallInst *> forks = forks_in(kernel);
  if (forks.size() != 1 || !loop_across_grid(*cast<Function>(forks[0]->getArgOperand(FORK_BODY))))
    return nullptr;
  if (!is_in_loop(*forks[0]) && all_of(instructions(kernel), any_thread_may_run))
    return forks[0];
  remark_missed(*forks[0], "one thread of each team runs the code around this loop, which calls a "
                           "function or writes to memory");
  return nullptr;
}

// What a worker calls: it fetches the region's arguments.
static Function *make_wrapper(Function &body) {
  LLVMContext &context = body.getContext();
  IRBuilder<> builder(context);
  Function *wrapper = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getInt16Ty(), builder.getInt32Ty()}, false),
      GlobalValue::InternalLinkage, body.getName() + "_wrapper", body.getParent());
  wrapper->addFnAttrs(AttrBuilder(context, body.getAttributes().getFnAttrs()));
  wrapper->addParamAttr(0, Attribute::ZExt);
  builder.SetInsertPoint(ReturnInst::Create(context, BasicBlock::Create(context, "", wrapper)));
  Type *pointer = builder.getPtrTy();
  SmallVector<Value *> arguments;
  for (Value *number : std::initializer_list<Value *>{wrapper->getArg(1), builder.getInt32(0)}) {
    arguments.push_back(stack_variable(*wrapper, builder.getInt32Ty(), "thread"));
    builder.CreateStore(number, arguments.back());
  }
  Value *place = stack_variable(*wrapper, pointer, "list");
  call_library(builder, "__kmpc_get_shared_variables", builder.getVoidTy(), {place});
  Value *list = builder.CreateLoad(pointer, place);
  for (unsigned i = 0; arguments.size() < body.arg_size(); i++)
    arguments.push_back(builder.CreateLoad(pointer, builder.CreateConstGEP1_32(pointer, list, i)));
  builder.CreateCall(&body, arguments);
  return wrapper;
}

void choose_modes(Module &module) {
  SmallPtrSet<CallInst *, 8> whole_kernels;
  for (const Kernel &kernel : kernels_of(module)) {
    if (kernel.get(Setting::EXEC_MODE) == 0) // bare
      continue;
    CallInst *fork = only_region(*kernel.function);
    whole_kernels.insert(fork);
    kernel.set(Setting::EXEC_MODE, fork ? EXEC_MODE_SPMD : EXEC_MODE_GENERIC);
    kernel.set(Setting::USE_GENERIC_STATE_MACHINE, fork ? 0 : 1);
  }
  for (CallInst *fork : calls_of(module, "__kmpc_parallel_"))
    if (is_fork(*fork) && !whole_kernels.contains(fork))
      fork->setArgOperand(FORK_WRAPPER,
                          make_wrapper(*cast<Function>(fork->getArgOperand(FORK_BODY))));
}

// A private copy of an allocatable array is made only if the original is allocated.
static void free_if_made(CallInst &place, Instruction &end) {
  auto at_end = [&](Value *value) {
    SSAUpdater versions;
    versions.Initialize(value->getType(), "");
    versions.AddAvailableValue(&end.getFunction()->front(),
                               Constant::getNullValue(value->getType()));
    versions.AddAvailableValue(place.getParent(), value);
    return versions.GetValueAtEndOfBlock(end.getParent());
  };
  Value *array = at_end(&place);
  Value *size = at_end(place.getArgOperand(0));
  IRBuilder<> builder(&end);
  if (array != &place)
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(array), &end, false));
  call_library(builder, "__kmpc_free_shared", builder.getVoidTy(), {array, size});
}

// It then lives until its function ends. False if it may be made more than once on the way there.
static bool move_until_end(AllocaInst &array) {
  Function &function = *array.getFunction();
  SmallVector<Instruction *> ends(ArrayRef<CallInst *>(calls_of(function, "__kmpc_target_deinit")));
  if (!function.hasFnAttribute("kernel"))
    for (BasicBlock &block : function)
      if (isa<ReturnInst>(block.getTerminator()))
        ends.push_back(block.getTerminator());
  if (is_in_loop(array))
    return false;
  IRBuilder<> builder(&array);
  Value *size = builder.CreateMul(
      builder.CreateZExtOrTrunc(array.getArraySize(), builder.getInt64Ty()),
      builder.getInt64(alignTo(array.getDataLayout().getTypeAllocSize(array.getAllocatedType()),
                               array.getAlign())));
  CallInst *place = call_library(builder, "__kmpc_alloc_shared", builder.getPtrTy(), {size});
  if (array.getType() == place->getType())
    array.replaceAllUsesWith(place);
  for (User *cast_to_plain : make_early_inc_range(array.users())) {
    cast_to_plain->replaceAllUsesWith(place);
    cast<Instruction>(cast_to_plain)->eraseFromParent();
  }
  array.eraseFromParent();
  for (Instruction *end : ends)
    free_if_made(*place, *end);
  return true;
}

static bool opens_region_for_workers(Function &function) {
  return any_of(functions_under(function), [](Function *each) {
    return any_of(forks_in(*each), [](CallInst *fork) {
      return !isa<ConstantPointerNull>(fork->getArgOperand(FORK_WRAPPER));
    });
  });
}

// clang takes arrays of run-time length off the stack itself, so the other repairs leave them.
void share_automatic_arrays(Module &module) {
  for (Function &function : module) {
    SmallVector<AllocaInst *> arrays;
    for (Instruction &each : instructions(function))
      if (auto *array = dyn_cast<AllocaInst>(&each); array && !array->isStaticAlloca())
        arrays.push_back(array);
    if (arrays.empty() || fork_of(function) || !opens_region_for_workers(function))
      continue;
    for (AllocaInst *array : arrays) {
      const AddressFlow flow = follow_address(*array);
      if ((flow.captures.empty() && flow.escapes.empty()) || move_until_end(*array))
        continue;
      const WeakVH left = array;
      move_off_stack(*array);
      if (left)
        refuse(*array, "a parallel region cannot share this array of run-time length; make it "
                       "allocatable");
    }
  }
}

} // namespace ompwave

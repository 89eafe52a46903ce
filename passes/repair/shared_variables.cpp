// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No thread can reach another's stack, so a variable that other threads may use has to move off it.
//
//   int i;                         int *i = __kmpc_alloc_shared(4);
//   parallel(body, {&i});    =>    parallel(body, {i});
//                                  __kmpc_free_shared(i, 4);
//
// clang moves most, but misses the variables of `teams loop`, lastprivate ones, temporaries, and
// objects whose methods open a region.
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/relocation.h"
#include "repair/repairs.h"
#include "support/remarks.h"

namespace ompwave {

// Only a fork that may hand its region to workers has a wrapper for them.
static bool has_workers(const CallInst &fork) {
  return !isa<ConstantPointerNull>(fork.getArgOperand(FORK_WRAPPER));
}

static bool may_open_region(const Instruction &each) {
  return is_fork(each) ? has_workers(cast<CallInst>(each))
                       : is_unknown_call(each) && may_synchronise(each);
}

// The functions that a main thread may be in while workers run a region.
static Functions callers_of_regions(Module &module) {
  Functions found;
  for (Function &function : module)
    if (any_of(instructions(function), may_open_region))
      found.insert(&function);
  for (size_t i = 0; i < found.size(); i++)
    for (Use &use : found[i]->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
        found.insert(call->getFunction());
  return found;
}

// Any region inside these has one thread.
static Functions regions_and_spmd_kernels(Module &module) {
  Functions found;
  for (const Kernel &kernel : kernels_of(module))
    if (kernel.get(Setting::EXEC_MODE) == EXEC_MODE_SPMD)
      for (Function *function : functions_under(*kernel.function))
        if (is_construct_part(*function))
          found.insert(function);
  for (CallInst *fork : calls_of(module, "__kmpc_parallel_"))
    if (is_fork(*fork) && entered_by(*fork))
      found.insert(&code_of_region(*fork));
  return found;
}

// A task's body gets the addresses of its private variables from a function that it is handed.
static bool fetches_privates(Instruction *escape) {
  auto *call = dyn_cast<CallInst>(escape);
  return call && escape->getFunction()->getName().contains("omp_outlined") &&
         isa<Argument>(origin_of(call->getCalledOperand()));
}

// Whether a C++ function builds it in place, and it has room for its own address.
static bool may_point_to_itself(const Value &pointer) {
  return any_of(pointer.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    if (!call)
      return isa<AddrSpaceCastInst, GetElementPtrInst>(use.getUser()) &&
             may_point_to_itself(*use.getUser());
    const Type *type =
        call->isArgOperand(&use) ? call->getParamStructRetType(use.getOperandNo()) : nullptr;
    return type && holds_pointer(type) &&
           (call->isIndirectCall() || callee_name(*call).starts_with("_Z"));
  });
}

// A temporary that is passed by value, for which the callee has to take care.
static bool is_argument(const Value &pointer) {
  return any_of(pointer.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    if (!call)
      return isa<AddrSpaceCastInst>(use.getUser()) && is_argument(*use.getUser());
    return use->getType()->getPointerAddressSpace() != 0 && !isa<IntrinsicInst>(call) &&
           !call->paramHasAttr(use.getOperandNo(), Attribute::StructRet);
  });
}

static CallInst *fork_with_workers(const AddressFlow &flow) {
  for (auto [fork, index] : flow.captures)
    if (has_workers(*fork))
      return fork;
  return nullptr;
}

static bool must_move(AllocaInst &variable) {
  const AddressFlow flow = follow_address(variable);
  CallInst *fork = fork_with_workers(flow);
  if ((variable.isStaticAlloca() && !can_relocate(variable)) || is_argument(variable) ||
      flow.is_argument_list || (!fork && all_of(flow.escapes, fetches_privates)))
    return false;
  // Such an object is made on the stack and then copied, which it may not survive.
  if (flow.is_used_as_stack && !flow.escapes.empty() && may_point_to_itself(variable)) {
    if (fork)
      refuse(*fork, "this region cannot share an object that a function returned and that may "
                    "point to itself; declare it first, and assign it");
    return false;
  }
  remark(fork ? *fork : *flow.escapes.front(),
         "moved a variable that a parallel region may use off the stack of the team's main thread");
  return true;
}

// On AMD GPUs, an object that is passed or returned by value lies on the caller's stack. Gives its
// size if a region uses it.
static uint64_t size_to_move(Argument &parameter) {
  const DataLayout &layout = parameter.getParent()->getDataLayout();
  auto *type = dyn_cast<PointerType>(parameter.getType());
  const bool is_on_stack = type && type->getAddressSpace() != 0 &&
                           type->getAddressSpace() == layout.getAllocaAddrSpace();
  if (!parameter.hasByValAttr() && (!is_on_stack || parameter.hasByRefAttr()))
    return 0;
  const AddressFlow flow = follow_address(parameter);
  CallInst *fork = fork_with_workers(flow);
  Type *object = parameter.getPointeeInMemoryValueType();
  for (Use &use : parameter.getParent()->uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()); !object && call && call->isCallee(&use))
      if (auto *slot =
              dyn_cast<AllocaInst>(call->getArgOperand(parameter.getArgNo())->stripPointerCasts()))
        object = slot->getAllocatedType();
  // Code that cannot be seen may open a region. It may also keep the address in the object.
  if (!fork && (!object || holds_pointer(object) || none_of(flow.escapes, [](Instruction *escape) {
        return may_open_region(*escape);
      })))
    return 0;
  if (object)
    return layout.getTypeAllocSize(object);
  for (auto [taker, index] : flow.captures)
    if (SmallVector<Value *> captures = stored_list(*taker->getArgOperand(FORK_CAPTURES), *taker);
        !captures.empty() && captures[index]->stripPointerCasts() == &parameter)
      return entered_by(*taker)->getParamDereferenceableBytes(index + 2);
  refuse(*fork, "this region cannot share an object that was passed by value; pass a reference");
  return 0;
}

// The function works on a copy, and gives the caller, who destroys the object, its last state.
static AllocaInst *copy_parameter(Argument &parameter, uint64_t size) {
  Function &function = *parameter.getParent();
  IRBuilder<> builder(&function.front().front());
  AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
  copy->setAlignment(Align(std::min<uint64_t>(size & -size, 64)));
  Value *plain = builder.CreateAddrSpaceCast(copy, builder.getPtrTy());
  for (Use &use : make_early_inc_range(parameter.uses()))
    if (parameter.hasByValAttr())
      use.set(plain);
    else if (isa<AddrSpaceCastInst>(use.getUser()))
      use.getUser()->replaceAllUsesWith(plain);
  Value *own = builder.CreateAddrSpaceCast(&parameter, builder.getPtrTy());
  const Type *type = parameter.getPointeeInMemoryValueType();
  auto move = [&](Value *to, Value *from) {
    if (type && !holds_pointer(type))
      builder.CreateMemCpy(to, {}, from, {}, size);
    else
      call_library(builder, "__ompwave_move_object", builder.getVoidTy(),
                   {to, from, builder.getInt64(size)});
  };
  move(plain, own);
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()) && !parameter.hasByValAttr()) {
      builder.SetInsertPoint(block.getTerminator());
      move(own, plain);
    }
  return copy;
}

// For AMD, clang 22 has a function return an object to an address on the stack, even if it has
// moved the object elsewhere.
static bool is_taken_for_stack(const Value *pointer) {
  return any_of(pointer->users(), [](const User *user) {
    return isa<AddrSpaceCastInst>(user) ||
           (isa<GetElementPtrInst>(user) && is_taken_for_stack(user));
  });
}

// The library would assign an object on the stack to one that no constructor has made.
static void move_copied_objects(Module &module) {
  constexpr unsigned LIST = 3;
  SetVector<AllocaInst *> objects;
  for (CallInst *call : calls_of(module, "__kmpc_copyprivate"))
    for (Value *entry : stored_list(*call->getArgOperand(LIST), *call))
      if (auto *slot = dyn_cast<AllocaInst>(entry->stripPointerCasts());
          slot && slot->getAllocatedType()->isAggregateType() &&
          holds_pointer(slot->getAllocatedType()) && can_relocate(*slot))
        objects.insert(slot);
  for (AllocaInst *object : objects)
    move_off_stack(*object);
}

void repair_shared_variables(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *variable : calls_of(module, "__kmpc_alloc_shared"))
    if (is_taken_for_stack(variable))
      move_to_stack(*variable, UINT64_MAX);
  Functions callers = callers_of_regions(module);
  callers.set_subtract(regions_and_spmd_kernels(module));
  // A variable that has moved would hide the addresses that it holds, so all are followed first.
  SmallVector<AllocaInst *> moving;
  SmallVector<std::pair<Argument *, uint64_t>> parameters;
  for (Function *function : callers) {
    for (Instruction *variable : variables_of(*function))
      if (auto *slot = dyn_cast<AllocaInst>(variable); slot && must_move(*slot))
        moving.push_back(slot);
    for (Argument &parameter : function->args())
      if (const uint64_t size = size_to_move(parameter); size != 0)
        parameters.emplace_back(&parameter, size);
  }
  for (auto [parameter, size] : parameters)
    moving.push_back(copy_parameter(*parameter, size));
  for (AllocaInst *variable : moving)
    move_off_stack(*variable, true);
  move_copied_objects(module);
}

} // namespace ompwave

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No thread can reach another's stack, so a variable that other threads may use has to move off it.
//
//   int i;                         int *i = __kmpc_alloc_shared(4);
//   parallel(body, {&i});    =>    parallel(body, {i});
//                                  __kmpc_free_shared(i, 4);
//
// clang would do that, but it misses the variables of `teams loop`, lastprivate ones, temporaries,
// and objects whose methods open a region. And for a variable that it has moved, a private clause or
// a reduction in the same function gets the original in place of a copy. So the config file tells it
// to move none, and to return no named object in place.
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/relocation.h"
#include "repair/repairs.h"
#include "support/remarks.h"

namespace ompwave {

constexpr uint64_t LARGEST_ON_STACK = 32768; // bytes

// Only a fork that may hand its region to workers has a wrapper for them.
static bool has_workers(const CallInst &fork) {
  return !isa<ConstantPointerNull>(fork.getArgOperand(FORK_WRAPPER));
}

// Those during which another thread may run, and then use what the function has published.
static Functions synchronising_functions(Module &module) {
  Functions found;
  for (Function &function : module)
    if (any_of(instructions(function),
               [](Instruction &each) { return is_fork(each) || may_synchronise(each); }))
      found.insert(&function);
  for (size_t i = 0; i < found.size(); i++)
    for (Use &use : found[i]->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
        found.insert(call->getFunction());
  return found;
}

// All threads run these, and a region inside them has one thread.
static Functions parts_of_spmd_kernels(Module &module) {
  Functions parts;
  for (const Kernel &kernel : kernels_of(module))
    if (kernel.get(Setting::EXEC_MODE) == EXEC_MODE_SPMD)
      for (Function *function : functions_under(*kernel.function))
        if (is_construct_part(*function))
          parts.insert(function);
  return parts;
}

// A task's body gets the addresses of its private variables from a function that it is handed.
static bool fetches_privates(Instruction *escape) {
  auto *call = dyn_cast<CallInst>(escape);
  return call && escape->getFunction()->getName().starts_with(".omp_outlined.") &&
         isa<Argument>(origin_of(call->getCalledOperand()));
}

static bool has_destructor(const Value &variable) {
  return any_of(variable.users(), [](const User *user) {
    return isa<AddrSpaceCastInst>(user)
               ? has_destructor(*user)
               : callee_name(*user).ends_with("D1Ev") || callee_name(*user).ends_with("D2Ev");
  });
}

namespace {

class Choice {
public:
  explicit Choice(Module &module) : spmd_parts(parts_of_spmd_kernels(module)) {
    for (CallInst *fork : calls_of(module, "__kmpc_parallel_"))
      if (is_fork(*fork) && entered_by(*fork))
        regions.insert(&code_of_region(*fork));
  }

  void consider(AllocaInst &variable) {
    const AddressFlow flow = follow_address(variable);
    if (!can_relocate(variable) || flow.is_argument_list || !may_be_shared(variable, flow))
      return;
    CallInst *fork = fork_with_workers(*variable.getFunction(), flow);
    // Such an object is made on the stack and then copied, which it may not survive.
    if (flow.is_used_as_stack && has_destructor(variable) && !flow.escapes.empty()) {
      if (fork)
        refuse(*fork, "this region cannot share an object that a function returned and that may "
                      "point to itself; declare it first, and assign it");
    } else {
      moving.push_back(&variable);
    }
  }

  // A struct that is passed by value lies on the caller's stack.
  void consider(Argument &parameter) {
    const bool is_object = parameter.getType()->isPointerTy() && !parameter.hasByRefAttr() &&
                           parameter.getType()->getPointerAddressSpace() != 0 &&
                           parameter.getType()->getPointerAddressSpace() ==
                               parameter.getParent()->getDataLayout().getAllocaAddrSpace();
    if (!parameter.hasByValAttr() && !is_object)
      return;
    const AddressFlow flow = follow_address(parameter);
    CallInst *fork = fork_with_workers(*parameter.getParent(), flow);
    if (!fork && (is_object || flow.escapes.empty()))
      return;
    if (const uint64_t size = size_of(parameter, flow); size != 0)
      parameters.emplace_back(&parameter, size);
    else
      refuse(*fork, "this region cannot share an object that was passed by value; pass a reference");
  }

  SmallVector<AllocaInst *> moving;
  SmallVector<std::pair<Argument *, uint64_t>> parameters;

private:
  CallInst *fork_with_workers(Function &function, const AddressFlow &flow) const {
    if (!regions.contains(&function) && !spmd_parts.contains(&function))
      for (auto [fork, index] : flow.captures)
        if (has_workers(*fork))
          return fork;
    return nullptr;
  }

  bool may_be_shared(AllocaInst &variable, const AddressFlow &flow) const {
    Function &function = *variable.getFunction();
    return fork_with_workers(function, flow) != nullptr ||
           (!spmd_parts.contains(&function) && !all_of(flow.escapes, fetches_privates));
  }

  static uint64_t size_of(Argument &parameter, const AddressFlow &flow) {
    if (Type *type = parameter.getPointeeInMemoryValueType())
      return parameter.getParent()->getDataLayout().getTypeAllocSize(type);
    for (auto [fork, index] : flow.captures)
      if (SmallVector<Value *> captures = stored_list(*fork->getArgOperand(FORK_CAPTURES), *fork);
          !captures.empty() && captures[index]->stripPointerCasts() == &parameter)
        return entered_by(*fork)->getParamDereferenceableBytes(index + 2);
    return 0;
  }

  Functions spmd_parts, regions;
};

} // namespace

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
  builder.CreateMemCpy(plain, {}, &parameter, {}, size);
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()) && !parameter.hasByValAttr())
      IRBuilder<>(block.getTerminator()).CreateMemCpy(&parameter, {}, plain, {}, size);
  return copy;
}

static bool is_too_large(const AllocaInst &variable) {
  return can_relocate(variable) &&
         variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero()) > LARGEST_ON_STACK;
}

void repair_shared_variables(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // A variable that has moved would hide the addresses that it holds, so all are followed first.
  Choice choice(module);
  for (Function *function : synchronising_functions(module)) {
    for (Instruction *variable : variables_of(*function))
      if (auto *slot = dyn_cast<AllocaInst>(variable))
        choice.consider(*slot);
    for (Argument &parameter : function->args())
      choice.consider(parameter);
  }
  SetVector<AllocaInst *> moving(choice.moving.begin(), choice.moving.end());
  const Functions spmd_parts = parts_of_spmd_kernels(module);
  for (Function &function : module)
    for (Instruction *variable : variables_of(function))
      if (auto *slot = dyn_cast<AllocaInst>(variable); slot && is_too_large(*slot) &&
                                                       !spmd_parts.contains(&function) &&
                                                       !follow_address(*slot).is_used_as_stack)
        moving.insert(slot);
  for (auto [parameter, size] : choice.parameters)
    moving.insert(copy_parameter(*parameter, size));
  for (AllocaInst *variable : moving)
    move_off_stack(*variable);
}

void repair_variable_lengths(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module) {
    auto has_array = [](Instruction &each) {
      return isa<AllocaInst>(each) && !cast<AllocaInst>(each).isStaticAlloca();
    };
    for (Instruction *variable : variables_of(function))
      if (has_array(*variable))
        move_off_stack(*cast<AllocaInst>(variable));
    if (any_of(instructions(function), has_array))
      continue;
    // Older back ends cannot compile these two.
    for (CallInst *restore : calls_of(function, "llvm.stackrestore"))
      restore->eraseFromParent();
    for (CallInst *save : calls_of(function, "llvm.stacksave")) {
      save->replaceAllUsesWith(Constant::getNullValue(save->getType()));
      save->eraseFromParent();
    }
  }
}

} // namespace ompwave

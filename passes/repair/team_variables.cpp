// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// If a kernel is one parallel region, every thread runs the code around it, and so has its own copy
// of the variables of `target` and `teams`. Where the threads could tell, thread 0's copy moves to
// memory that all can reach, and the region uses that one. The other copies are made and destroyed
// as before, and add nothing to a teams reduction.
//
//   int count = 0;                    int own, *count = __ompwave_place_team_variable(&own, lds);
//   parallel(body, {&count});   =>    *count = 0;
//   reduce_teams({&count});           parallel(body, {__ompwave_from_first_thread(count)});
//                                     __ompwave_await_team();
//                                     reduce_teams({count});
#include "repair/callees.h"
#include "repair/communication.h"
#include "repair/relocation.h"
#include "repair/repairs.h"
#include "support/remarks.h"

namespace ompwave {

constexpr uint64_t LDS_FOR_KERNEL = 8192; // more would leave room for fewer teams

// The library sees to it that the thread with the last iteration copies out its own.
static bool is_lastprivate_of_distribute(Instruction &variable) {
  Function &function = *variable.getFunction();
  const SmallVector<CallInst *> inits = calls_of(function, DISTRIBUTE_INIT);
  if (inits.empty())
    return false;
  using namespace PatternMatch;
  const DominatorTree dominators(function);
  for (BasicBlock &test : function) {
    auto *branch = dyn_cast<BranchInst>(test.getTerminator());
    auto *flag =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (!flag ||
        !match(flag->getOperand(0), m_Load(m_Specific(inits[0]->getArgOperand(INIT_IS_LAST)))))
      continue;
    auto is_variable = [&](Value *operand) { return getUnderlyingObject(operand) == &variable; };
    for (Instruction &instruction : instructions(function))
      if (dominators.dominates(branch->getSuccessor(0), instruction.getParent()) &&
          any_of(instruction.operand_values(), is_variable))
        return true;
  }
  return false;
}

static Constant *new_lds(Module &module, uint64_t size, Align alignment) {
  GlobalVariable *lds =
      lds_variable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), size));
  lds->setAlignment(std::max(alignment, Align(16))); // a reduction moves 8 bytes at a time
  return ConstantExpr::getAddrSpaceCast(lds, PointerType::getUnqual(module.getContext()));
}

// The place in LDS, if the region may use it by name. OpenMPOpt would replace a pointer that it
// loads from there by what the same thread stored in its own copy.
static Value *known_place(Value &own) {
  if (callee_name(own) != "__ompwave_place_team_variable")
    return nullptr;
  const auto &call = cast<CallInst>(own);
  const auto *variable = cast<AllocaInst>(call.getArgOperand(0)->stripPointerCasts());
  return holds_pointer(variable->getAllocatedType()) ? nullptr : call.getArgOperand(1);
}

static void move_first_copy(AllocaInst &variable, uint64_t &free_lds) {
  Module &module = *variable.getModule();
  const uint64_t bytes = size_of(variable);
  const bool fits = bytes <= free_lds;
  free_lds -= fits ? bytes : 0;
  relocate(
      variable,
      [&](IRBuilder<> &builder, Value *own, Value *size) {
        return fits ? call_library(builder, "__ompwave_place_team_variable", builder.getPtrTy(),
                                   {own, new_lds(module, bytes, variable.getAlign())})
                    : call_library(builder, "__ompwave_allocate_team_variable", builder.getPtrTy(),
                                   {own, size});
      },
      [&](IRBuilder<> &builder, Value *place, Value *size) {
        if (!fits)
          call_library(builder, "__ompwave_free_team_variable", builder.getVoidTy(), {place, size});
      });
}

static void pass_first_copies(CallInst &fork, ArrayRef<unsigned> captures) {
  IRBuilder<> builder(&fork);
  Type *pointer = builder.getPtrTy();
  const SmallVector<Value *> values = stored_list(*fork.getArgOperand(FORK_CAPTURES), fork);
  for (const unsigned index : captures) {
    Value *capture = builder.CreateConstGEP1_32(pointer, fork.getArgOperand(FORK_CAPTURES), index);
    Value *own = values.empty() ? builder.CreateLoad(pointer, capture) : origin_of(values[index]);
    Value *first = known_place(*own);
    builder.CreateStore(
        first ? first : call_library(builder, "__ompwave_from_first_thread", pointer, {own}),
        capture);
  }
  call_library(builder, "__ompwave_await_team", builder.getVoidTy(), {});
  builder.SetInsertPoint(fork.getNextNode());
  call_library(builder, "__ompwave_await_team", builder.getVoidTy(), {});
}

namespace {

struct Variable {
  Instruction *place;
  SmallVector<unsigned> captures; // of the kernel's fork, that lead to it
  bool must_be_shared, can_be_shared;
};

} // namespace

static SmallVector<Variable> variables_for(CallInst &fork, const Functions &functions) {
  SmallVector<Variable> variables;
  for (Function *function : functions) {
    for (Instruction *place : variables_of(*function)) {
      const AddressFlow flow = follow_address(*place);
      SmallVector<unsigned> captures;
      for (auto [taker, index] : flow.captures)
        if (taker == &fork)
          captures.push_back(index);
      if (captures.empty())
        continue;
      auto *slot = dyn_cast<AllocaInst>(place);
      variables.push_back({place, captures,
                           threads_communicate(fork, flow) && !is_lastprivate_of_distribute(*place),
                           !slot || (!flow.is_argument_list && can_relocate(*slot))});
    }
  }
  return variables;
}

static void share_variables(CallInst &fork, const Functions &functions) {
  const SmallVector<Variable> variables = variables_for(fork, functions);
  SmallSetVector<unsigned, 4> captures;
  for (const Variable &variable : variables)
    if (variable.must_be_shared)
      captures.insert(variable.captures.begin(), variable.captures.end());
  if (captures.empty())
    return;

  // A capture can lead to several, as to an array section and the pointer to it.
  SmallVector<const Variable *> shared;
  for (const Variable &variable : variables)
    if (any_of(variable.captures, [&](unsigned index) { return captures.contains(index); }))
      shared.push_back(&variable);
  if (!all_of(shared, [](const Variable *variable) { return variable->can_be_shared; })) {
    refuse(fork, "the threads of this region cannot share a variable of run-time length that is "
                 "private to the construct around it; map it, or declare it inside `teams`");
    return;
  }
  uint64_t free_lds = LDS_FOR_KERNEL;
  for (const Variable *variable : shared) {
    captures.insert(variable->captures.begin(), variable->captures.end());
    if (auto *slot = dyn_cast<AllocaInst>(variable->place))
      move_first_copy(*slot, free_lds);
  }
  pass_first_copies(fork, captures.getArrayRef());
  remark(fork, "the threads of a team now share " + Twine(shared.size()) +
                   " of the variables that this region uses from outside");
}

// Each team runs the kernel's own function, which passes the variables of `target` on to `teams`.
static void warn_of_copies_for_teams(const Kernel &kernel) {
  if (kernel.get(Setting::MAX_TEAMS) == 1 || sequential_functions(kernel).size() < 2)
    return;
  for (Instruction *variable : variables_of(*kernel.function))
    for (const Instruction *write : follow_address(*variable).writes)
      if (write->isAtomic()) {
        warn(*write, "each team updates a copy of its own of this variable, which is "
                     "private to `target`; map it");
        return;
      }
}

void repair_team_variables(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (const Kernel &kernel : kernels_of(module)) {
    warn_of_copies_for_teams(kernel);
    if (kernel.get(Setting::EXEC_MODE) != EXEC_MODE_SPMD)
      continue;
    const Functions functions = sequential_functions(kernel);
    for (Function *function : functions)
      for (CallInst *fork : forks_in(*function))
        share_variables(*fork, functions);
  }
}

} // namespace ompwave

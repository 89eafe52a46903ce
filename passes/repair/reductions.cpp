// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang's functions for a reduction move values as bytes of a constant size. They fail for
//
//   - a size that is no multiple of 4: the last piece is stored with 4 bytes;
//   - a section whose length is known only at run time, or of several rows: they move one element,
//     and the combiner uses a value of another function;
//   - an object that may point to itself, as a short string does;
//   - an object with a destructor, across teams: it is destroyed once its bytes are in a record.
//
// The second and third are combined where they lie, in shared memory. For all but the first, the
// teams take turns to update the originals.
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/relocation.h"
#include "repair/repairs.h"
#include "support/reduction_call.h"
#include "support/remarks.h"

#include <llvm/IR/DebugInfo.h>

namespace ompwave {

using namespace PatternMatch;

static void narrow_last_pieces(Module &module) {
  for (CallInst *shuffle : calls_of(module, "__kmpc_shuffle_int32")) {
    Value *piece = nullptr;
    if (!match(shuffle->getArgOperand(0), m_ZExtOrSExt(m_Value(piece))))
      continue;
    for (User *user : make_early_inc_range(shuffle->users()))
      if (auto *store = dyn_cast<StoreInst>(user)) {
        store->setOperand(0, IRBuilder<>(store).CreateTrunc(shuffle, piece->getType()));
        store->setAlignment(Align(1));
      }
  }
}

// clang's function moves 8 bytes at a time, however a variable is aligned.
static void align_copies(const ReductionCall &reduction) {
  SmallVector<Value *> places = reduction.entries;
  append_range(places, make_pointer_range(
                           cast<Function>((*reduction.shuffle)->stripPointerCasts())->front()));
  for (Value *place : places)
    if (auto *variable = dyn_cast<AllocaInst>(place->stripPointerCasts()))
      variable->setAlignment(std::max(variable->getAlign(), Align(8)));
}

// Those that copy to and from a team's record take it to be aligned to 8 bytes, whatever its size.
static void unalign_records(Module &module) {
  for (Function &function : module)
    if (function.getName().starts_with("_omp_reduction_") && function.getName().contains("global"))
      for (Instruction &each : instructions(function))
        if (auto *copy = dyn_cast<MemCpyInst>(&each)) {
          copy->setDestAlignment(Align(1));
          copy->setSourceAlignment(Align(1));
        }
}

// The combiner gets each length from a further entry of the list.
static void pass_lengths(const ReductionCall &reduction) {
  MapVector<Value *, SmallVector<Use *>> lengths;
  for (Instruction &each : instructions(*reduction.combiner))
    for (Use &use : each.operands())
      if (auto *value = dyn_cast<Instruction>(use);
          value && value->getFunction() != reduction.combiner)
        lengths[value].push_back(&use);
  if (lengths.empty())
    return;
  auto *list = cast<AllocaInst>((*reduction.list)->stripPointerCasts());
  IRBuilder<> caller(reduction.call);
  IRBuilder<> callee(&*reduction.combiner->front().getFirstInsertionPt());
  Type *pointer = caller.getPtrTy();
  unsigned count = reduction.entries.size();
  for (auto &[length, uses] : lengths) {
    caller.CreateStore(caller.CreateIntToPtr(length, pointer),
                       caller.CreateConstGEP1_32(pointer, *reduction.list, count));
    Value *entry = callee.CreateLoad(
        pointer, callee.CreateConstGEP1_32(pointer, reduction.combiner->getArg(0), count++));
    for (Use *use : uses)
      use->set(callee.CreatePtrToInt(entry, length->getType()));
  }
  list->setAllocatedType(ArrayType::get(pointer, count));
}

// The library does not call it. LLVM 19 would find no kernel for its LDS at -O0, and stop.
void drop_wave_copy_functions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : make_early_inc_range(module))
    if (function.getName().starts_with("_omp_reduction_inter_warp_copy_func")) {
      function.replaceAllUsesWith(Constant::getNullValue(function.getType()));
      function.eraseFromParent();
    }
  if (GlobalVariable *room =
          module.getNamedGlobal("__openmp_nvptx_data_transfer_temporary_storage")) {
    room->removeDeadConstantUsers();
    if (room->use_empty())
      room->eraseFromParent();
  }
}

// clang 21 leaves the construct's source line on the code of the functions, which have no debug
// scope: once they are inlined, the module is invalid. The call itself has lost that line.
static void return_source_lines(Module &module) {
  for (Function &function : module)
    if (!function.getSubprogram())
      stripDebugInfo(function);
  for (CallInst *call : calls_of(module, ANY_REDUCE))
    for (Instruction *before = call; before && !call->getDebugLoc(); before = before->getPrevNode())
      call->setDebugLoc(before->getDebugLoc());
}

void repair_reduction_functions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (LLVM_VERSION_MAJOR == 21)
    return_source_lines(module);
  narrow_last_pieces(module);
  unalign_records(module);
  for (CallInst *call : calls_of(module, ANY_REDUCE))
    if (std::optional<ReductionCall> reduction = ReductionCall::of(*call)) {
      pass_lengths(*reduction);
      align_copies(*reduction);
    }
}

static bool has_run_time_length(const Value *entry) {
  const auto *variable = dyn_cast<AllocaInst>(entry->stripPointerCasts());
  return variable && variable->isArrayAllocation();
}

static void share_copies(const ReductionCall &reduction) {
  SmallVector<Value *> pointers = reduction.entries;
  pointers.push_back(*reduction.list);
  SmallVector<AllocaInst *> variables;
  for (Value *pointer : pointers)
    if (auto *variable = dyn_cast<AllocaInst>(pointer->stripPointerCasts()))
      variables.push_back(variable);
  for (AllocaInst *variable : variables)
    if (!variable->isStaticAlloca() || can_relocate(*variable))
      move_off_stack(*variable);
    else
      refuse(*reduction.call,
             "this variable cannot be reduced beside a section of run-time length; "
             "give the section a constant length");
}

// The turns need the launch's counter, which a kernel gets only along with records.
static void ask_for_counter(Function &reducing) {
  for (const Kernel &kernel : kernels_of(*reducing.getParent()))
    if (is_contained(sequential_functions(kernel), &reducing)) {
      kernel.set(Setting::REDUCTION_DATA_SIZE, sizeof(uint32_t));
      kernel.set(Setting::REDUCTION_BUFFER_LENGTH, 1);
    }
}

static void combine_in_place(const ReductionCall &reduction, bool is_in_memory) {
  IRBuilder<> builder(reduction.call);
  Value *across_teams = builder.getInt32(reduction.is_across_teams() ? 1 : 0);
  Value *has_result =
      is_in_memory ? call_library(builder, "__ompwave_combine_in_memory", builder.getInt32Ty(),
                                  {*reduction.list, reduction.combiner, across_teams})
                   : call_library(builder, "__ompwave_combine_in_block", builder.getInt32Ty(),
                                  {*reduction.list, *reduction.shuffle});
  reduction.call->replaceAllUsesWith(has_result);
  if (reduction.is_across_teams()) {
    ask_for_counter(*reduction.call->getFunction());
    builder.SetInsertPoint(&*reduction.then->getFirstInsertionPt());
    call_library(builder, "__ompwave_await_turn", builder.getVoidTy(), {});
    const DominatorTree dominators(*reduction.call->getFunction());
    for (BasicBlock *last : predecessors(reduction.done))
      if (dominators.dominates(reduction.then, last)) {
        builder.SetInsertPoint(last->getTerminator());
        call_library(builder, "__ompwave_pass_turn", builder.getVoidTy(), {});
      }
  }
  if (is_in_memory)
    share_copies(reduction);
  reduction.call->eraseFromParent();
}

// To store its address in it is one of the ways in which that escapes.
static bool item_may_point_to_itself(Value *entry) {
  Value &variable = *entry->stripPointerCasts();
  const auto *slot = dyn_cast<AllocaInst>(&variable);
  const bool has_room =
      slot ? slot->isStaticAlloca() && slot->getAllocatedType()->isAggregateType() &&
                 holds_pointer(slot->getAllocatedType())
           : callee_name(variable) == "__kmpc_alloc_shared" &&
                 match(cast<User>(variable).getOperand(0),
                       m_SpecificInt_ICMP(ICmpInst::ICMP_UGT, APInt(64, sizeof(void *))));
  return has_room && !follow_address(variable).escapes.empty();
}

void repair_reduced_objects(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *call : calls_of(module, ANY_REDUCE))
    if (std::optional<ReductionCall> reduction = ReductionCall::of(*call);
        reduction && any_of(reduction->entries, item_may_point_to_itself)) {
      remark(*call, "the copies of an object that may point to itself lie on the heap");
      combine_in_place(*reduction, true);
    }
}

// LLVM 19's back end has no stack for what is left of them, such as a section under `simd`.
static void move_run_time_arrays(Module &module) {
  SmallVector<AllocaInst *> arrays;
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (auto *array = dyn_cast<AllocaInst>(&each); array && !isa<Constant>(array->getArraySize()))
        arrays.push_back(array);
  for (AllocaInst *array : arrays)
    move_off_stack(*array);
}

void repair_reductions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *call : calls_of(module, ANY_REDUCE)) {
    std::optional<ReductionCall> reduction = ReductionCall::of(*call);
    if (!reduction) {
      if (any_of(instructions(*call->getFunction()),
                 [](Instruction &each) { return has_run_time_length(&each); }))
        refuse(
            *call,
            "this reduction has an unknown form; give its sections one row and a constant length");
      continue;
    }
    if (any_of(reduction->entries, has_run_time_length)) {
      remark(*call, "the copies of a section of run-time length lie on the heap");
      combine_in_place(*reduction, true);
    } else if (reduction->is_across_teams() && reduction->has_destructor()) {
      remark(*call, "the teams take turns to reduce an object that has a destructor");
      combine_in_place(*reduction, false);
    }
  }
  if (LLVM_VERSION_MAJOR == 19)
    move_run_time_arrays(module);
}

} // namespace ompwave

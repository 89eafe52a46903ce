// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For an inscan reduction, clang runs the loop twice, with a buffer that holds each iteration's
// value. But the buffer is on the stack, the sums between the loops take n log n steps and go wrong
// for fewer than two iterations, and the original's value is left out.
//
//   T buffer[n];                                  T *buffer = __ompwave_begin_scan(&original, n);
//   for (i ...) buffer[i] = input(i);             for (i ...) buffer[i] = input(i);
//   master for (log2(n) rounds) ...;        =>    master { for (i < n) buffer[i] += buffer[i - 1];
//                                                          original = buffer[n - 1]; }
//   for (i ...) use(buffer[i]);                   for (i ...) use(buffer[i]);
//   original = buffer[n - 1];                     __ompwave_end_scan(buffer, n);
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/repairs.h"
#include "support/remarks.h"
#include "support/tidy.h"

namespace ompwave {

using namespace PatternMatch;

namespace {

struct Buffer {
  Instruction *array;                        // an alloca, or a call of __kmpc_alloc_shared
  SmallVector<GetElementPtrInst *> elements; // in the function with the loops
  Instructions copy_out;                     // the first is the address of the last element
  Value *original = nullptr;
};

struct Scan {
  Value *count;
  BasicBlock *rounds; // the header of the outer loop of the sums
  PHINode *index;     // of the inner one
  CallInst *first_init, *last_fini;
  SmallVector<Buffer> buffers;
};

} // namespace

// Follows a pointer back through stack slots, and out of the functions that clang outlined.
static Value *source_of(Value *pointer) {
  pointer = origin_of(pointer);
  if (auto *plain = dyn_cast<AddrSpaceCastInst>(pointer))
    pointer = plain->getPointerOperand();
  auto *parameter = dyn_cast<Argument>(pointer);
  Value *argument = parameter ? argument_for(*parameter) : nullptr;
  return argument ? source_of(argument) : pointer;
}

// The last element is copied by loads and stores, or by memcpy.
static bool find_copy_out(Buffer &buffer, GetElementPtrInst &last) {
  buffer.copy_out.insert(&last);
  for (size_t i = 0; i < buffer.copy_out.size(); i++) {
    Instruction *each = buffer.copy_out[i];
    if (!isa<GetElementPtrInst, LoadInst, CastInst, ICmpInst, StoreInst, MemCpyInst>(each))
      return false;
    if (isa<StoreInst, MemCpyInst>(each) && !buffer.original)
      buffer.original = each->getOperand(isa<StoreInst>(each) ? 1 : 0);
    for (User *user : each->users())
      buffer.copy_out.insert(cast<Instruction>(user));
  }
  // The real part of a complex number is at its start.
  const DominatorTree dominators(*last.getFunction());
  auto *array_cast = cast<Instruction>(last.getPointerOperand());
  while (buffer.original && !dominators.dominates(buffer.original, array_cast)) {
    auto *part = dyn_cast<GetElementPtrInst>(buffer.original);
    buffer.original = part && part->hasAllZeroIndices() ? part->getPointerOperand() : nullptr;
  }
  return buffer.original != nullptr;
}

static bool is_last_element(const GetElementPtrInst &element) {
  const auto *index = dyn_cast<OverflowingBinaryOperator>(element.getOperand(1));
  return (index && index->getOpcode() == Instruction::Sub && index->hasNoSignedWrap()) ||
         isa<ConstantInt>(element.getOperand(1));
}

static std::optional<Buffer> buffer_in(Instruction &array, Type *type, Function &loops) {
  Buffer buffer = {&array, {}, {}};
  SmallSetVector<Function *, 2> functions;
  functions.insert(&loops);
  functions.insert(array.getFunction());
  for (Function *function : functions)
    for (Instruction &each : instructions(*function)) {
      auto *element = dyn_cast<GetElementPtrInst>(&each);
      if (!element || source_of(element->getPointerOperand()) != &array)
        continue;
      if (element->getNumIndices() != 1 || element->getSourceElementType() != type)
        return std::nullopt;
      if (function == array.getFunction() && is_last_element(*element)) {
        if (!buffer.copy_out.empty() || !find_copy_out(buffer, *element))
          return std::nullopt;
      } else if (function == &loops) {
        buffer.elements.push_back(element);
      } else {
        return std::nullopt;
      }
    }
  return buffer.original ? std::optional(buffer) : std::nullopt;
}

static std::optional<Scan> scan_with(CallInst &logarithm) {
  Function &function = *logarithm.getFunction();
  Scan scan = {};
  if (auto *number = dyn_cast<ConstantFP>(logarithm.getArgOperand(0)))
    scan.count = ConstantInt::get(Type::getInt64Ty(function.getContext()),
                                  static_cast<uint64_t>(number->getValueAPF().convertToDouble()));
  else if (!match(logarithm.getArgOperand(0), m_UIToFP(m_Value(scan.count))))
    return std::nullopt;
  scan.rounds = logarithm.getParent()->getSingleSuccessor();
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const Loop *outer = scan.rounds ? loops.getLoopFor(scan.rounds) : nullptr;
  if (!outer || outer->getSubLoops().size() != 1)
    return std::nullopt;
  const Loop &inner = *outer->getSubLoops()[0];
  scan.index = dyn_cast<PHINode>(&inner.getHeader()->front());

  // clang lays the blocks out in the order of the source.
  bool is_before = true;
  for (Instruction &each : instructions(function)) {
    is_before &= &each != &logarithm;
    StringRef name = callee_name(each);
    if (is_before && (name.starts_with("__kmpc_for_static_init") || name.contains("dispatch_init")))
      scan.first_init = name.contains("static") ? cast<CallInst>(&each) : nullptr;
    else if (!is_before && !scan.last_fini && name == "__kmpc_for_static_fini")
      scan.last_fini = cast<CallInst>(&each);
  }
  MapVector<Value *, Type *> arrays;
  for (Instruction &each : *inner.getHeader())
    if (auto *element = dyn_cast<GetElementPtrInst>(&each);
        element && element->getOperand(1) == scan.index)
      arrays[source_of(element->getPointerOperand())] = element->getSourceElementType();
  for (auto [array, type] : arrays)
    if (isa<AllocaInst>(array) || callee_name(*array) == "__kmpc_alloc_shared")
      if (std::optional<Buffer> buffer = buffer_in(*cast<Instruction>(array), type, function))
        scan.buffers.push_back(*buffer);
  const bool is_whole = scan.index && scan.first_init && scan.last_fini && !arrays.empty() &&
                        scan.buffers.size() == arrays.size();
  return is_whole ? std::optional(scan) : std::nullopt;
}

// An exclusive scan uses element i - 1, and for iteration 0 left the identity in its place.
static void allow_index_before_first(GetElementPtrInst &element) {
  element.setNoWrapFlags(GEPNoWrapFlags::none());
  auto *index = dyn_cast<BinaryOperator>(element.getOperand(1));
  if (!index || index->getOpcode() != Instruction::Sub)
    return;
  index->dropPoisonGeneratingFlags();
  BasicBlock *before = index->getParent()->getSinglePredecessor();
  auto *branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  if (branch && branch->isConditional() &&
      match(branch->getCondition(),
            m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(index->getOperand(0)), m_Zero())))
    branch->setCondition(ConstantInt::getFalse(element.getContext()));
}

// What pointed to the array now points to the original, also where a region gets it.
static void replace_array(const Buffer &buffer) {
  for (Instruction *each : reverse(buffer.copy_out))
    each->eraseFromParent();
  for (User *user : make_early_inc_range(buffer.array->users()))
    if (callee_name(*user) == "__kmpc_free_shared")
      cast<Instruction>(user)->eraseFromParent();
  if (buffer.array->getType() == buffer.original->getType())
    buffer.array->replaceAllUsesWith(buffer.original);
  for (User *array_cast : make_early_inc_range(buffer.array->users())) {
    array_cast->replaceAllUsesWith(buffer.original);
    cast<Instruction>(array_cast)->eraseFromParent();
  }
  Function &function = *buffer.array->getFunction();
  buffer.array->eraseFromParent();
  drop_stack_marks(function);
}

static void give_team_a_buffer(const Scan &scan, const Buffer &buffer, Instruction &after_sums) {
  Function &function = *scan.rounds->getParent();
  IRBuilder<> builder(scan.first_init);
  Type *type = buffer.elements[0]->getSourceElementType();
  Value *size = builder.getInt64(function.getDataLayout().getTypeAllocSize(type));
  Value *original = buffer.elements[0]->getPointerOperand();
  Value *slot = stack_variable(function, builder.getPtrTy(), "scan");
  builder.CreateStore(call_library(builder, "__ompwave_begin_scan", builder.getPtrTy(),
                                   {original, scan.count, size}),
                      slot);
  auto elements_at = [&](Instruction *place) {
    builder.SetInsertPoint(place);
    return builder.CreateLoad(builder.getPtrTy(), slot);
  };
  for (GetElementPtrInst *element : buffer.elements) {
    element->setOperand(0, elements_at(element));
    allow_index_before_first(*element);
  }
  Value *elements = elements_at(&after_sums);
  Value *last =
      builder.CreateGEP(type, elements, builder.CreateSub(scan.count, builder.getInt64(1)));
  builder.CreateMemCpy(original, {}, last, {}, size);
  elements = elements_at(scan.last_fini);
  call_library(builder, "__ompwave_end_scan", builder.getVoidTy(), {elements, scan.count, size});
}

// Leaves the first round, whose distance is 1, and has it go upward from 0 if the first loop ran.
// Gives the place after it.
static Instruction &sum_in_one_round(const Scan &scan) {
  IRBuilder<> builder(scan.first_init);
  Value *has_run = stack_variable(*scan.rounds->getParent(), builder.getInt1Ty(), "has_run");
  builder.CreateStore(builder.getTrue(), has_run);
  builder.SetInsertPoint(cast<Instruction>(has_run)->getNextNode());
  builder.CreateStore(builder.getFalse(), has_run);

  auto *entry = cast<BranchInst>(scan.rounds->getTerminator());
  builder.SetInsertPoint(entry);
  entry->setCondition(builder.CreateLoad(builder.getInt1Ty(), has_run));
  builder.CreateStore(builder.getFalse(), has_run);

  BasicBlock *latch = scan.index->getIncomingBlock(scan.index->getIncomingBlock(0) == scan.rounds);
  auto *again = cast<BranchInst>(latch->getTerminator());
  builder.SetInsertPoint(again);
  Value *next = builder.CreateAdd(scan.index, builder.getInt64(1));
  again->setCondition(builder.CreateICmpULT(next, scan.count));
  scan.index->setIncomingValueForBlock(scan.rounds, builder.getInt64(0));
  scan.index->setIncomingValueForBlock(latch, next);

  auto *next_round = cast<BranchInst>(again->getSuccessor(1)->getTerminator());
  next_round->setCondition(builder.getFalse());
  return *SplitEdge(latch, again->getSuccessor(1))->getTerminator();
}

// clang's rounds count from 0 to ceil(log2(n)), and double a distance that starts at 1.
static bool begins_sums(CallInst &logarithm) {
  const BasicBlock *rounds = logarithm.getParent()->getSingleSuccessor();
  return callee_name(*logarithm.getNextNode()) == "llvm.ceil.f64" && rounds &&
         range_size(rounds->phis()) == 2 &&
         match(cast<PHINode>(rounds->front().getNextNode())->getIncomingValue(0), m_One());
}

// For `for`, unlike `parallel for`, each thread would sum a buffer of its own.
static void leave_sums_to_master(const Scan &scan, CallInst &logarithm) {
  const BasicBlock *before = logarithm.getParent()->getSinglePredecessor();
  if (before && any_of(*before, [](auto &each) { return callee_name(each) == "__kmpc_master"; }))
    return;
  IRBuilder<> builder(&logarithm);
  const std::array<Value *, 2> caller = {scan.first_init->getArgOperand(0), builder.getInt32(0)};
  call_library(builder, "__kmpc_barrier", builder.getVoidTy(), caller);
  Value *is_master = call_library(builder, "__kmpc_master", builder.getInt32Ty(), caller);
  auto *entry = cast<BranchInst>(scan.rounds->getTerminator());
  builder.SetInsertPoint(entry);
  entry->setCondition(builder.CreateAnd(entry->getCondition(), builder.CreateIsNotNull(is_master)));
  builder.SetInsertPoint(&*entry->getSuccessor(1)->getTerminator()->getSuccessor(1)->begin());
  call_library(builder, "__kmpc_barrier", builder.getVoidTy(), caller);
}

void repair_scans(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *logarithm : calls_of(module, "llvm.log2.f64")) {
    if (!begins_sums(*logarithm))
      continue;
    const std::optional<Scan> scan = scan_with(*logarithm);
    if (!scan) {
      refuse(*logarithm, "on the device, an inscan reduction takes only numbers and plain structs, "
                         "and no schedule clause; write two loops, with partial sums between them");
      continue;
    }
    remark(*scan->first_init,
           "the values of this scan lie on the heap, where one thread sums them");
    Instruction &after_sums = sum_in_one_round(*scan);
    leave_sums_to_master(*scan, *logarithm);
    for (const Buffer &buffer : scan->buffers) {
      give_team_a_buffer(*scan, buffer, after_sums);
      replace_array(buffer);
    }
    for (Instruction *each : {logarithm->getNextNode(), static_cast<Instruction *>(logarithm)}) {
      each->replaceAllUsesWith(ConstantFP::get(each->getType(), 1));
      each->eraseFromParent();
    }
  }
}

} // namespace ompwave

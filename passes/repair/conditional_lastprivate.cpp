// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For lastprivate(conditional:), clang keeps the latest iteration that assigned, and its value, in
// two globals. It never resets them, and all teams and kernels use the same. Here each thread keeps
// its own, and the team compares them once. In C, clang 19 to 21 note only compound
// assignments, so there the pass finds the assignments itself too.
//
//   for (i ...) {                                  latest = 0;
//     x = ...;                                     for (i ...) {
//     critical if (last_i <= i)                      x = ...;
//       last_i = i, last_x = x;           =>         if (latest <= i) latest = i + 1, last_x = x;
//   }                                              }
//   barrier;                                       any = __ompwave_take_latest(latest, &last_x);
//   if (is_last) original = last_x;                if (is_last && any) original = last_x;
#include "repair/address_flow.h"
#include "repair/repairs.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

namespace {

// What follows an assignment. clang's is a critical section, in a loop over the block's threads.
struct Update {
  Instruction *place; // for clang's, the jump to that loop
  BasicBlock *after;  // that loop; or null
  Value *iteration;
  Value *copy; // the thread's private variable
};

struct CopyOut {
  LoadInst *last_value;
  StoreInst *to_original;
  Value *copy;
  CallInst *barrier; // null for `simd`, which one thread runs
  SmallVector<Update> updates;
};

} // namespace

constexpr uint64_t LARGEST_VALUE = 16; // as in the library

static bool is_last_value(const Value *pointer) {
  return isa<GlobalVariable>(pointer) && pointer->getName().starts_with("pl_cond_");
}

// A bool is narrowed and widened on the way from its load to its store.
static LoadInst *load_stored_by(Instruction &store) {
  Value *value = isa<StoreInst>(store) ? store.getOperand(0) : nullptr;
  while (isa_and_nonnull<CastInst, ICmpInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return dyn_cast_or_null<LoadInst>(value);
}

static std::optional<Update> update_ending_in(StoreInst &store) {
  LoadInst *value = load_stored_by(store);
  auto *iteration = dyn_cast<StoreInst>(&store.getParent()->front());
  BasicBlock *critical = store.getParent()->getSinglePredecessor();
  BasicBlock *turn = critical ? critical->getSinglePredecessor() : nullptr;
  BasicBlock *loop = turn ? turn->getSinglePredecessor() : nullptr;
  if (!value || !iteration || !loop || !loop->hasNPredecessors(2) || succ_size(loop) != 2 ||
      none_of(*critical, [](Instruction &each) { return callee_name(each) == "__kmpc_critical"; }))
    return std::nullopt;
  for (BasicBlock *before : predecessors(loop))
    if (before != turn->getTerminator()->getSuccessor(1))
      return Update{before->getTerminator(), loop->getTerminator()->getSuccessor(1),
                    iteration->getValueOperand(), origin_of(value->getPointerOperand())};
  return std::nullopt;
}

// The barrier comes right before the test for the last iteration. Arrays and classes that are
// lastprivate too put blocks between that and the load.
static CallInst *barrier_of(Instruction &load, const DominatorTree &dominators, Value *copy) {
  const auto *start = dyn_cast<Instruction>(copy);
  for (auto *node = dominators.getNode(load.getParent())->getIDom();
       node && start && dominators.dominates(start, node->getBlock()); node = node->getIDom()) {
    auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    Instruction *call = branch && branch->isConditional() ? branch->getPrevNode() : nullptr;
    if (call && callee_name(*call) == "__kmpc_barrier" &&
        dominators.dominates(branch->getSuccessor(0), load.getParent()))
      return cast<CallInst>(call);
  }
  return nullptr;
}

static std::optional<CopyOut> copy_out_from(LoadInst &last_value, const DominatorTree &dominators) {
  Value *copy = nullptr;
  for (Instruction *next = last_value.getNextNode(); next; next = next->getNextNode()) {
    LoadInst *source = load_stored_by(*next);
    if (source == &last_value)
      copy = next->getOperand(1);
    else if (source && source->getPointerOperand() == copy)
      return CopyOut{&last_value,
                     cast<StoreInst>(next),
                     origin_of(copy),
                     barrier_of(last_value, dominators, origin_of(copy)),
                     {}};
  }
  return std::nullopt;
}

static SmallVector<CopyOut> give_up(const Instruction &place) {
  refuse(place, "this form of lastprivate(conditional:) would give a wrong value on the device; "
                "find the last iteration that assigns with a max reduction");
  return {};
}

// Nothing unless every use of clang's globals in the function is understood.
static SmallVector<CopyOut> copy_outs_in(Function &function) {
  const DominatorTree dominators(function);
  SmallVector<CopyOut> copy_outs;
  SmallVector<Update> updates;
  for (Instruction &access : instructions(function)) {
    if (none_of(access.operand_values(), is_last_value))
      continue;
    auto *load = dyn_cast<LoadInst>(&access);
    auto *store = dyn_cast<StoreInst>(&access);
    if (auto update = store ? update_ending_in(*store) : std::nullopt) {
      updates.push_back(*update);
    } else if (auto copy_out = load ? copy_out_from(*load, dominators) : std::nullopt;
               copy_out && load->getType()->getPrimitiveSizeInBits() <= 8 * LARGEST_VALUE) {
      copy_outs.push_back(*copy_out);
    } else {
      return give_up(access);
    }
  }
  for (const Update &update : updates) {
    auto *owner = find_if(copy_outs, [&](const CopyOut &one) { return one.copy == update.copy; });
    if (owner == copy_outs.end())
      return give_up(*update.place);
    owner->updates.push_back(update);
  }
  return copy_outs;
}

// An inner region that assigns sets a flag behind the variable, which clang tests after the region
// and never clears.
static void clear_flag(IRBuilder<> &builder, Value *copy) {
  if (auto *field = dyn_cast<GetElementPtrInst>(copy))
    builder.CreateStore(builder.getInt8(0), builder.CreateStructGEP(field->getSourceElementType(),
                                                                    field->getPointerOperand(), 1));
}

static void rewrite(const CopyOut &copy_out) {
  remark(*copy_out.to_original, "each run of this construct now finds its own last value for a "
                                "conditional lastprivate variable");
  Function &function = *copy_out.last_value->getFunction();
  Type *type = copy_out.last_value->getType();
  IRBuilder<> builder(cast<Instruction>(copy_out.copy)->getNextNode());
  Type *word = builder.getInt64Ty();
  Value *latest = stack_variable(function, word, "latest");
  Value *value = stack_variable(function, type, "latest_value");
  builder.CreateStore(builder.getInt64(0), latest);

  for (const Update &update : copy_out.updates) {
    Instruction *jump = update.place;
    if (update.after)
      jump->setSuccessor(0, update.after);
    builder.SetInsertPoint(jump);
    clear_flag(builder, update.copy);
    Value *mark =
        builder.CreateAdd(builder.CreateZExt(update.iteration, word), builder.getInt64(1));
    Value *is_later = builder.CreateICmpUGE(mark, builder.CreateLoad(word, latest));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_later, jump, false));
    builder.CreateStore(mark, latest);
    builder.CreateStore(builder.CreateLoad(type, update.copy), value);
  }

  builder.SetInsertPoint(copy_out.barrier ? cast<Instruction>(copy_out.barrier)
                                          : copy_out.last_value);
  Value *found = builder.CreateLoad(word, latest);
  builder.CreateStore(builder.getInt64(0), latest);
  if (copy_out.barrier) {
    const uint64_t size = function.getParent()->getDataLayout().getTypeStoreSize(type);
    found = call_library(builder, "__ompwave_take_latest", word,
                         {found, value, builder.getInt64(size)});
  }
  Value *any = builder.CreateIsNotNull(found);
  copy_out.last_value->setOperand(0, value);
  copy_out.last_value->setMetadata(LLVMContext::MD_noundef, nullptr);
  Instruction *then = SplitBlockAndInsertIfThen(any, copy_out.to_original, false);
  copy_out.to_original->moveBefore(*then->getParent(), then->getIterator());
}

// The variable in which clang counts the iterations of the construct that `place` is in.
static LoadInst *iteration_at(const Instruction &place, const Instruction &end,
                              const LoopInfo &loops) {
  LoadInst *outermost = nullptr;
  for (const Loop *loop = loops.getLoopFor(place.getParent()); loop && !loop->contains(&end);
       loop = loop->getParentLoop()) {
    auto *count = dyn_cast<LoadInst>(&loop->getHeader()->front());
    const BasicBlock *latch = loop->getLoopLatch();
    if (!count || !latch)
      continue;
    const Value *counter = count->getPointerOperand();
    if (any_of(*latch,
               [&](auto &each) { return match(&each, m_Store(m_Value(), m_Specific(counter))); }) &&
        none_of(counter->users(),
                [](auto *user) { return callee_name(*user).starts_with("__kmpc_"); }))
      outermost = count;
  }
  return outermost;
}

// False if another region gets the copy's address.
static bool add_assignments(CopyOut &copy_out, const LoopInfo &loops) {
  bool is_whole = true;
  for (Instruction &each : instructions(*copy_out.to_original->getFunction()))
    if (each.mayWriteToMemory() && !isa<CallInst>(each) &&
        is_contained(each.operand_values(), copy_out.copy))
      if (LoadInst *iteration = iteration_at(each, *copy_out.to_original, loops)) {
        if (isa<StoreInst>(each) && each.getOperand(0) == copy_out.copy)
          is_whole = false;
        else
          copy_out.updates.push_back({each.getNextNode(), nullptr, iteration, copy_out.copy});
      }
  return is_whole;
}

// Where clang has noted no assignment. The private copy is the first field of `pair`.
static std::optional<CopyOut> copy_out_of(AllocaInst &pair, const DominatorTree &dominators) {
  CopyOut copy_out = {};
  for (Instruction &each : instructions(*pair.getFunction())) {
    const LoadInst *source = load_stored_by(each);
    if (isa<GetElementPtrInst>(each) && !copy_out.copy && each.stripPointerCasts() == &pair)
      copy_out.copy = &each;
    else if (source && source->getPointerOperand() == copy_out.copy)
      copy_out.to_original = cast<StoreInst>(&each);
  }
  if (!copy_out.to_original)
    return std::nullopt;
  copy_out.last_value = load_stored_by(*copy_out.to_original);
  copy_out.barrier = barrier_of(*copy_out.last_value, dominators, copy_out.copy);
  return copy_out;
}

// For clang 19 to 21.
static void add_missing_updates(Function &function, SmallVector<CopyOut> &copy_outs) {
  for (Instruction *variable : variables_of(function)) {
    auto *pair = dyn_cast<AllocaInst>(variable);
    auto *type = pair ? dyn_cast<StructType>(pair->getAllocatedType()) : nullptr;
    if (!type || !type->hasName() || !type->getName().starts_with("struct.lasprivate.conditional"))
      continue;
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    auto *known =
        find_if(copy_outs, [&](CopyOut &each) { return each.copy->stripPointerCasts() == pair; });
    if (known != copy_outs.end())
      add_assignments(*known, loops);
    else if (std::optional<CopyOut> found = copy_out_of(*pair, dominators);
             found && add_assignments(*found, loops))
      copy_outs.push_back(*found);
    else
      give_up(*pair);
  }
}

void repair_conditional_lastprivates(Module &module, ModuleAnalysisManager & /*analyses*/) {
  SmallSetVector<Function *, 4> functions;
  for (GlobalVariable &global : module.globals())
    if (is_last_value(&global))
      for (User *user : global.users())
        if (auto *access = dyn_cast<Instruction>(user))
          functions.insert(access->getFunction());
  for (Function &function : module) {
    SmallVector<CopyOut> copy_outs;
    if (functions.contains(&function))
      copy_outs = copy_outs_in(function);
    if (LLVM_VERSION_MAJOR < 22)
      add_missing_updates(function, copy_outs);
    for (const CopyOut &copy_out : copy_outs)
      rewrite(copy_out);
    if (!copy_outs.empty())
      EliminateUnreachableBlocks(function);
  }
}

} // namespace ompwave

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang hands a region one record, which lies on the stack and holds addresses on the stack. No
// other thread can read those.
//
//   record = {&n, array};                  parallel(body, {n, array});
//   parallel(body, {&record});      =>
//
// A variable that the region only reads goes by value. repair/shared_variables.cpp sees the rest.
#include "fortran/steps.h"

#include "support/remarks.h"
#include "support/tidy.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace ompwave {

constexpr unsigned RECORD_PARAMETER = 2;
constexpr size_t MOST_PARAMETERS = 120; // see regions/outlined.h; others go in a list

// The uses of `pointer`, through casts and constant offsets.
static void find_uses(Value &pointer, int64_t offset, const DataLayout &layout,
                      SmallVectorImpl<std::pair<Use *, int64_t>> &found) {
  for (Use &use : pointer.uses()) {
    User *user = use.getUser();
    const std::optional<int64_t> step =
        isa<GetElementPtrInst>(user) ? user->getPointerOffsetFrom(&pointer, layout) : std::nullopt;
    if (step || isa<AddrSpaceCastInst>(user))
      find_uses(*user, offset + step.value_or(0), layout, found);
    else
      found.emplace_back(&use, offset);
  }
}

static auto uses_of(Value &pointer, const DataLayout &layout) {
  SmallVector<std::pair<Use *, int64_t>> found;
  find_uses(pointer, 0, layout, found);
  return found;
}

static bool is_stored_to(const Use &use) {
  return isa<StoreInst>(use.getUser()) && use.getOperandNo() == StoreInst::getPointerOperandIndex();
}

static bool fits_a_pointer(Type *type) {
  return type->isPointerTy() ? type->getPointerAddressSpace() == 0
                             : (type->isIntegerTy() || type->isFloatingPointTy()) &&
                                   type->getPrimitiveSizeInBits() <= 64;
}

static Value *as_pointer(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  if (type->isPointerTy())
    return builder.CreateAddrSpaceCast(value, builder.getPtrTy());
  value = builder.CreateBitCast(value, builder.getIntNTy(type->getPrimitiveSizeInBits()));
  return builder.CreateIntToPtr(builder.CreateZExt(value, builder.getInt64Ty()),
                                builder.getPtrTy());
}

static Value *from_pointer(IRBuilder<> &builder, Value *pointer, Type *type) {
  if (type->isPointerTy())
    return pointer;
  pointer = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreateBitCast(
      builder.CreateTrunc(pointer, builder.getIntNTy(type->getPrimitiveSizeInBits())), type);
}

namespace {

// A value for the region, and the loads in its body that give that value.
struct Capture {
  Value *value;
  SmallVector<LoadInst *> loads;
};

class Unpacking {
public:
  explicit Unpacking(const SmallPtrSetImpl<Value *> &records) : records(records) {}
  bool unpack(CallInst &fork);

private:
  bool is_only_read(Value &variable, ArrayRef<LoadInst *> addresses) const;
  void add_field(CallInst &fork, Value *value, ArrayRef<LoadInst *> loads);
  Function *rewrite_body(Function &old) const;
  void rewrite_fork(CallInst &fork, Function &body) const;

  const SmallPtrSetImpl<Value *> &records; // of all forks
  SmallVector<Capture> captures;
};

} // namespace

// The region loads numbers from it, and has no other way to it.
bool Unpacking::is_only_read(Value &variable, ArrayRef<LoadInst *> addresses) const {
  auto *slot = dyn_cast<AllocaInst>(variable.stripPointerCasts());
  if (!slot)
    return false;
  for (auto [use, offset] : uses_of(*slot, slot->getDataLayout())) {
    const auto *store = dyn_cast<StoreInst>(use->getUser());
    if (!isa<LoadInst, MemIntrinsic>(use->getUser()) && !is_stored_to(*use) &&
        !(store && records.contains(getUnderlyingObject(store->getPointerOperand()))))
      return false;
  }
  return all_of(addresses, [](LoadInst *address) {
    return all_of(address->users(), [](User *user) {
      const auto *load = dyn_cast<LoadInst>(user);
      return load && load->isSimple() && fits_a_pointer(load->getType());
    });
  });
}

void Unpacking::add_field(CallInst &fork, Value *value, ArrayRef<LoadInst *> loads) {
  if (!is_only_read(*value, loads)) {
    captures.push_back({value, SmallVector<LoadInst *>(loads)});
    return;
  }
  MapVector<Type *, SmallVector<LoadInst *>> readers;
  for (LoadInst *address : loads)
    for (User *user : address->users())
      readers[user->getType()].push_back(cast<LoadInst>(user));
  for (auto &[type, each] : readers)
    captures.push_back({IRBuilder<>(&fork).CreateLoad(type, value), each});
}

Function *Unpacking::rewrite_body(Function &old) const {
  Type *pointer = PointerType::getUnqual(old.getContext());
  const size_t count = std::min(captures.size(), MOST_PARAMETERS + 1);
  Function *body = Function::Create(
      FunctionType::get(old.getReturnType(), SmallVector<Type *>(RECORD_PARAMETER + count, pointer),
                        false),
      old.getLinkage(), "", old.getParent());
  body->takeName(&old);
  body->addFnAttrs(AttrBuilder(old.getContext(), old.getAttributes().getFnAttrs()));
  body->copyMetadata(&old, 0);
  old.clearMetadata();
  body->splice(body->begin(), &old);
  for (unsigned i = 0; i < RECORD_PARAMETER; i++)
    old.getArg(i)->replaceAllUsesWith(body->getArg(i));

  for (auto [index, capture] : enumerate(captures))
    for (LoadInst *load : capture.loads) {
      IRBuilder<> builder(load);
      Value *given = body->getArg(RECORD_PARAMETER + std::min(index, MOST_PARAMETERS));
      if (index >= MOST_PARAMETERS)
        given = builder.CreateLoad(
            pointer, builder.CreateConstGEP1_64(pointer, given, index - MOST_PARAMETERS));
      // Only loads use an address in the stack's own form, and they take a plain one too.
      for (Use &use : make_early_inc_range(load->uses()))
        use.set(from_pointer(builder, given, load->getType()));
      load->eraseFromParent();
    }
  old.getArg(RECORD_PARAMETER)->replaceAllUsesWith(PoisonValue::get(pointer));
  for (BasicBlock &block : *body)
    for (Instruction &each : make_early_inc_range(reverse(block)))
      if (isa<LoadInst, GetElementPtrInst>(each) && isInstructionTriviallyDead(&each))
        each.eraseFromParent();
  return body;
}

static Value *make_list(IRBuilder<> &builder, ArrayRef<Value *> pointers) {
  Type *type = ArrayType::get(builder.getPtrTy(), pointers.size());
  Value *list = stack_variable(*builder.GetInsertBlock()->getParent(), type, "captures");
  for (auto [index, pointer] : enumerate(pointers))
    builder.CreateStore(pointer, builder.CreateConstInBoundsGEP2_64(type, list, 0, index));
  return list;
}

void Unpacking::rewrite_fork(CallInst &fork, Function &body) const {
  IRBuilder<> builder(&fork);
  SmallVector<Value *> pointers;
  for (const Capture &capture : captures)
    pointers.push_back(as_pointer(builder, capture.value));
  if (pointers.size() > MOST_PARAMETERS) {
    Value *others = make_list(builder, ArrayRef(pointers).drop_front(MOST_PARAMETERS));
    pointers.resize(MOST_PARAMETERS);
    pointers.push_back(others);
  }
  fork.setArgOperand(FORK_BODY, &body);
  fork.setArgOperand(FORK_CAPTURES, make_list(builder, pointers));
  fork.setArgOperand(FORK_CAPTURE_COUNT, builder.getInt64(pointers.size()));
}

static AllocaInst *record_of(CallInst &fork) {
  const SmallVector<Value *> list = stored_list(*fork.getArgOperand(FORK_CAPTURES), fork);
  return list.size() == 1 ? dyn_cast<AllocaInst>(list[0]->stripPointerCasts()) : nullptr;
}

static bool can_be_passed(const LoadInst &field) {
  return fits_a_pointer(field.getType()) ||
         (field.getType()->isPointerTy() &&
          all_of(field.users(), [](const User *user) { return isa<LoadInst>(user); }));
}

bool Unpacking::unpack(CallInst &fork) {
  auto &old = *cast<Function>(fork.getArgOperand(FORK_BODY));
  if (old.arg_size() == RECORD_PARAMETER)
    return true;
  AllocaInst *record = record_of(fork);
  if (!record || old.arg_size() != RECORD_PARAMETER + 1 || !old.hasOneUse())
    return false;
  std::map<int64_t, SmallVector<LoadInst *>> loads;
  for (auto [use, offset] : uses_of(*old.getArg(RECORD_PARAMETER), fork.getDataLayout())) {
    auto *load = dyn_cast<LoadInst>(use->getUser());
    if (!load || !can_be_passed(*load))
      return false;
    loads[offset].push_back(load);
  }
  std::map<int64_t, Value *> fields;
  const auto record_uses = uses_of(*record, fork.getDataLayout());
  for (auto [use, offset] : record_uses)
    if (!isa<StoreInst>(use->getUser()) ||
        (is_stored_to(*use) && !fields.emplace(offset, use->getUser()->getOperand(0)).second))
      return false;
  if (any_of(loads, [&](const auto &field) { return fields.count(field.first) == 0; }))
    return false;

  for (auto &[offset, each] : loads)
    add_field(fork, fields[offset], each);
  rewrite_fork(fork, *rewrite_body(old));
  old.eraseFromParent();
  for (auto [use, offset] : record_uses)
    cast<Instruction>(use->getUser())->eraseFromParent();
  return true;
}

// Inner regions come first, so that their reading counts as the outer one's.
static void unpack_forks_in(Function &function) {
  const SmallVector<CallInst *> forks = forks_in(function);
  if (forks.empty())
    return;
  SmallPtrSet<Value *, 4> records;
  for (CallInst *fork : forks)
    if (AllocaInst *record = record_of(*fork))
      records.insert(record);
  for (CallInst *fork : forks) {
    unpack_forks_in(*cast<Function>(fork->getArgOperand(FORK_BODY)));
    if (!Unpacking(records).unpack(*fork))
      refuse(*fork, "flang hands this region its variables in a form that ompwave does not know");
  }
  promote_variables(function);
}

CallInst *fork_of(Function &function) {
  const auto found = find_if(function.users(), [](const User *user) { return is_fork(*user); });
  return found == function.user_end() ? nullptr : cast<CallInst>(*found);
}

void unpack_captures(Module &module) {
  SmallVector<Function *> outermost;
  for (Function &function : module)
    if (!fork_of(function))
      outermost.push_back(&function);
  for (Function *function : outermost)
    unpack_forks_in(*function);
}

} // namespace ompwave

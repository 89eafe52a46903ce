// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang hands a region the address of each shared variable. The variable then lies in LDS, and is
// read again after each barrier. If the region only reads it, and nothing else has its address, it
// cannot change while the region runs.
#include "lower/captures.h"

#include "lower/regions.h"

namespace ompwave {

namespace {

// A variable's address on its way to a region.
struct Capture {
  StoreInst *store;
  CallInst *fork;
  Argument *parameter;
};

} // namespace

static bool is_access(const Use &address) {
  const User *user = address.getUser();
  return isa<LoadInst>(user) ||
         (isa<StoreInst>(user) && address.getOperandNo() == StoreInst::getPointerOperandIndex());
}

static std::optional<Capture> capture_at(StoreInst &store, ArrayRef<Region> regions) {
  const DataLayout &layout = store.getDataLayout();
  for (const Region &region : regions)
    if (const std::optional<int64_t> offset =
            store.getPointerOperand()->stripPointerCasts()->getPointerOffsetFrom(
                region.fork->getArgOperand(FORK_CAPTURES)->stripPointerCasts(), layout);
        offset && store.getParent() == region.fork->getParent())
      return Capture{&store, region.fork,
                     region.body->getArg(2 + (*offset / layout.getPointerSize()))};
  return std::nullopt;
}

// False if the address can reach anything but loads and stores, here and in those regions.
static bool find_captures(Value &address, ArrayRef<Region> regions,
                          SmallVectorImpl<Capture> &captures) {
  return all_of(address.uses(), [&](Use &use) {
    auto &user = *cast<Instruction>(use.getUser());
    if (is_access(use) || callee_name(user) == "__kmpc_free_shared")
      return true;
    const std::optional<Capture> capture =
        isa<StoreInst>(user) ? capture_at(cast<StoreInst>(user), regions) : std::nullopt;
    if (capture)
      captures.push_back(*capture);
    return capture && all_of(capture->parameter->uses(), is_access);
  });
}

// Null unless the region does nothing but load one type that fits a pointer.
static Type *type_read(const Argument &parameter) {
  Type *type = parameter.use_empty() ? nullptr : parameter.user_back()->getType();
  const bool fits =
      type && (type == parameter.getType() || type->isFloatTy() || type->isDoubleTy() ||
               (type->isIntegerTy() && type->getIntegerBitWidth() <= 64));
  return fits && all_of(parameter.users(),
                        [&](const User *user) {
                          return isa<LoadInst>(user) && cast<LoadInst>(user)->isSimple() &&
                                 user->getType() == type;
                        })
             ? type
             : nullptr;
}

// A body's other caller is the wrapper through which workers reach it.
static bool is_only_fork_of_body(const Capture &capture) {
  const Value *wrapper = capture.fork->getArgOperand(FORK_WRAPPER);
  return (!isa<Function>(wrapper) || wrapper->hasOneUse()) &&
         all_of(capture.parameter->getParent()->users(), [&](const User *user) {
           return user == capture.fork ||
                  (isa<CallInst>(user) && cast<CallInst>(user)->getFunction() == wrapper);
         });
}

static void pass_value(const Capture &capture, Type *type) {
  Argument &parameter = *capture.parameter;
  Function &body = *parameter.getParent();
  IRBuilder<> before(capture.store);
  IRBuilder<> inside(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const SmallVector<User *> loads(parameter.users());
  Value *sent = before.CreateFreeze(before.CreateLoad(type, capture.store->getValueOperand()));
  Value *received = &parameter;
  if (!type->isPointerTy()) {
    Type *bits = before.getIntNTy(type->getScalarSizeInBits());
    sent = before.CreateIntToPtr(before.CreateBitCast(sent, bits), parameter.getType());
    received = inside.CreateBitCast(inside.CreatePtrToInt(received, bits), type);
  }
  capture.store->setOperand(0, sent);
  for (User *load : loads) {
    load->replaceAllUsesWith(received);
    cast<Instruction>(load)->eraseFromParent();
  }
  const unsigned place = parameter.getArgNo();
  body.setAttributes(body.getAttributes().removeParamAttributes(body.getContext(), place));
  for (User *user : body.users())
    if (auto *call = cast<CallInst>(user); call != capture.fork)
      call->setAttributes(call->getAttributes().removeParamAttributes(body.getContext(), place));
}

void capture_by_value(Function &function) {
  SmallVector<Region> regions;
  SetVector<Value *> variables;
  for (CallInst *fork : forks_in(function))
    if (const std::optional<Region> region = Region::of(*fork)) {
      regions.push_back(*region);
      for (Value *capture : region->captures)
        if (callee_name(*capture) == "__kmpc_alloc_shared")
          variables.insert(capture);
    }
  for (Value *variable : variables) {
    SmallVector<Capture> captures;
    if (!find_captures(*variable, regions, captures))
      continue;
    size_t left = captures.size();
    // A firstprivate pointer to the variable is a second capture of it.
    auto is_alone = [&](const Capture &one) {
      return count_if(captures, [&](const Capture &each) { return each.fork == one.fork; }) == 1;
    };
    for (const Capture &capture : captures)
      if (Type *type = type_read(*capture.parameter);
          type && is_alone(capture) && is_only_fork_of_body(capture)) {
        pass_value(capture, type);
        left--;
      }
    if (left == 0)
      move_to_stack(*cast<CallInst>(variable));
  }
}

} // namespace ompwave

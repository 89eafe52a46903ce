// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps faults of AMD's back end away.
#include "repair/repairs.h"

#include "support/openmp_ir.h"
#include "support/tidy.h"

#include <llvm/IR/InlineAsm.h>

namespace ompwave {

// The same address, of which the back end cannot see where it comes from.
static Value *hidden(IRBuilder<> &builder, Value *address) {
  auto *type = FunctionType::get(address->getType(), address->getType(), false);
  return builder.CreateCall(InlineAsm::get(type, "", "=v,0", false), address);
}

// LLVM 22 adds an offset to a stack variable's plain address in two steps, and drops the carry of
// the first, which a negative offset has.
static void hide_stack_address(GetElementPtrInst &element) {
  Value *base = element.getPointerOperand();
  if (element.getAddressSpace() != 0 || element.hasAllConstantIndices() ||
      element.hasNoUnsignedWrap() || !isa<AllocaInst>(base->stripInBoundsConstantOffsets()))
    return;
  IRBuilder<> builder(&element);
  element.setOperand(0, hidden(builder, base));
}

// The variable that `address` is computed from, if the computation may leave that variable.
static Value *variable_left_by(Value *address) {
  SmallSetVector<Value *, 8> steps;
  SmallVector<Value *> variables;
  bool leaves = false;
  steps.insert(address);
  for (size_t i = 0; i < steps.size(); i++) {
    if (auto *element = dyn_cast<GEPOperator>(steps[i])) {
      leaves |= !element->isInBounds();
      steps.insert(element->getPointerOperand());
    } else if (isa<PHINode, SelectInst>(steps[i])) {
      for (Value *source : cast<User>(steps[i])->operands())
        if (source->getType() == address->getType())
          steps.insert(source);
    } else {
      variables.push_back(steps[i]);
    }
  }
  const bool one = variables.size() == 1 && isa<AllocaInst, GlobalVariable>(variables[0]);
  return leaves && one ? variables[0] : nullptr;
}

// For a section a[14:13], clang points 14 elements below the private copy. An address on the stack
// has 32 bits and wraps around there. If it is then made a plain one of 64, the index that should
// bring it back carries into the upper half. So the variable's own address is widened instead.
static void widen_before_leaving(AddrSpaceCastInst &widening) {
  Value *address = widening.getPointerOperand();
  if (!widening.getType()->isPointerTy() ||
      widening.getDataLayout().getPointerTypeSizeInBits(address->getType()) != 32)
    return;
  Value *variable = variable_left_by(address);
  if (!variable)
    return;
  IRBuilder<> builder(&widening);
  Value *offset = builder.CreateSub(builder.CreatePtrToInt(address, builder.getInt32Ty()),
                                    builder.CreatePtrToInt(variable, builder.getInt32Ty()));
  Value *start = hidden(builder, builder.CreateAddrSpaceCast(variable, widening.getType()));
  widening.replaceAllUsesWith(builder.CreatePtrAdd(start, offset));
  widening.eraseFromParent();
}

// Whether an address that is computed from it goes anywhere but into an access.
static bool is_handed_on(Value &address) {
  SmallSetVector<Value *, 8> steps;
  steps.insert(&address);
  for (size_t i = 0; i < steps.size(); i++)
    for (User *user : steps[i]->users())
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        steps.insert(user);
      else if (isa<CallInst>(user) || (isa<StoreInst>(user) && user->getOperand(0) == steps[i]))
        return true;
  return false;
}

// Where such a pointer is still computed in 64 bits, the back end would itself make it one of 32.
static void stay_wide_when_leaving(GetElementPtrInst &element) {
  Value *base = element.getPointerOperand();
  const Value *variable = base->stripInBoundsConstantOffsets();
  const DataLayout &layout = element.getDataLayout();
  APInt offset(64, 0);
  if (element.getAddressSpace() != 0 || element.isInBounds() ||
      !isa<AllocaInst, GlobalVariable>(variable) ||
      layout.getPointerTypeSizeInBits(variable->getType()) != 32 ||
      (element.accumulateConstantOffset(layout, offset) && offset.isNonNegative()) ||
      !is_handed_on(element))
    return;
  IRBuilder<> builder(&element);
  element.setOperand(0, hidden(builder, base));
}

// clang 21 widens the address of a returned object and narrows it again. Without optimisation, the
// back end computes that address between the narrowing's test for null and the use of its outcome.
static void skip_round_trip(AddrSpaceCastInst &narrowing) {
  auto *widening = dyn_cast<AddrSpaceCastInst>(narrowing.getPointerOperand());
  if (widening && widening->getPointerOperand()->getType() == narrowing.getType())
    narrowing.replaceAllUsesWith(widening->getPointerOperand());
}

static bool stack_counts_waves(const Function &function) {
  const StringRef chip = function.getFnAttribute("target-cpu").getValueAsString();
  return chip.starts_with("gfx90") || chip.starts_with("gfx10") || chip == "gfx9-generic";
}

// The back end then makes room for it, although nothing else uses it.
static void keep(AllocaInst &array) {
  IRBuilder<> builder(array.getNextNode());
  auto *type = FunctionType::get(builder.getVoidTy(), array.getType(), false);
  builder.CreateCall(InlineAsm::get(type, "", "v", true), &array);
}

// Where a chip's stack pointer counts the bytes of a whole wave, LLVM 22 gives that count as the
// address of an array of run-time length. The stack grows upwards, so the array starts at the
// height that llvm.stacksave reports before it.
static void address_by_stack_height(AllocaInst &array) {
  IRBuilder<> builder(&array);
  const auto mask = static_cast<uint32_t>(array.getAlign().value() - 1);
  Value *height = builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt32Ty());
  Value *start = builder.CreateAnd(builder.CreateAdd(height, builder.getInt32(mask)), ~mask);
  array.replaceAllUsesWith(builder.CreateIntToPtr(start, array.getType()));
  keep(array);
}

// LLVM 19 takes only constant lengths. It gives the stack pointer above the array as its address,
// so that a callee's frame would lie on it, and it aligns that pointer downwards.
static void address_below_stack_pointer(AllocaInst &array) {
  const Function &function = *array.getFunction();
  const std::optional<TypeSize> size = array.getAllocationSize(array.getDataLayout());
  if (!size)
    return;
  const Align align = std::max(array.getAlign(), Align(16));
  const uint64_t room = alignTo(size->getFixedValue(), align);
  IRBuilder<> builder(&array);
  AllocaInst *padded = builder.CreateAlloca(builder.getInt8Ty(), array.getAddressSpace(),
                                            builder.getInt32(room + align.value()));
  padded->setAlignment(align);
  Value *top = builder.CreatePtrToInt(padded, builder.getInt32Ty());
  if (stack_counts_waves(function))
    top = builder.CreateLShr(top, Log2_32(wave_size_of(function)));
  for (User *user : make_early_inc_range(array.users()))
    if (cast<Instruction>(user)->isLifetimeStartOrEnd())
      cast<Instruction>(user)->eraseFromParent();
  array.replaceAllUsesWith(
      builder.CreateIntToPtr(builder.CreateSub(top, builder.getInt32(room)), array.getType()));
  array.eraseFromParent();
}

// Where it counts a lane's bytes, llvm.stackrestore still rounds it down to a multiple of the
// wave's size, into the function's own variables. A gap above those takes that up.
static void protect_frame(Function &function) {
  drop_stack_marks(function);
  if (calls_of(function, "llvm.stackrestore").empty())
    return;
  BasicBlock &entry = function.front();
  for (Instruction &each : make_early_inc_range(entry))
    if (auto *variable = dyn_cast<AllocaInst>(&each); variable && variable->isStaticAlloca())
      variable->moveBefore(entry, entry.begin());
  const auto first = find_if(entry, [](const Instruction &each) {
    return !isa<AllocaInst>(each) || !cast<AllocaInst>(each).isStaticAlloca();
  });
  IRBuilder<> builder(&entry.splitBasicBlock(first)->front());
  Value *size = builder.getInt32(1); // the back end multiplies it by the wave's size
  if (LLVM_VERSION_MAJOR > 19) // a constant would make it part of the frame, if the blocks merge
    size = builder.CreateCall(
        InlineAsm::get(FunctionType::get(size->getType(), size->getType(), false), "", "=s,0",
                       false),
        size);
  keep(*builder.CreateAlloca(builder.getInt8Ty(), size));
}

// There it also takes room for an array of run-time length once for each lane, on each lane's
// stack.
static void take_one_lanes_room(Function &function) {
  const unsigned lanes = wave_size_of(function);
  for (Instruction &each : instructions(function))
    if (auto *array = dyn_cast<AllocaInst>(&each); array && !isa<Constant>(array->getArraySize())) {
      IRBuilder<> builder(array);
      Value *count = array->getArraySize();
      count = builder.CreateAdd(count, ConstantInt::get(count->getType(), lanes - 1));
      array->setOperand(0, builder.CreateLShr(count, Log2_32(lanes)));
    }
}

static void repair_stack_addresses(Function &function) {
  SmallVector<AllocaInst *> arrays;
  for (Instruction &each : instructions(function)) {
    if (auto *array = dyn_cast<AllocaInst>(&each); array && !array->isStaticAlloca())
      arrays.push_back(array);
    if (auto *element = dyn_cast<GetElementPtrInst>(&each);
        element && LLVM_VERSION_MAJOR > 19 && !function.hasFnAttribute("kernel"))
      hide_stack_address(*element);
  }
  for (AllocaInst *array : arrays)
    if (LLVM_VERSION_MAJOR == 19)
      address_below_stack_pointer(*array);
    else if (stack_counts_waves(function))
      address_by_stack_height(*array);
}

// The back end may move a kernel's variable to LDS, where the lanes' copies follow each other with
// no regard to alignment. Yet it widens a load of 3 bytes up to that alignment, past the last copy.
static void pad_odd_variable(AllocaInst &variable) {
  const uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getAllocatedType());
  const uint64_t padded = alignTo(size, std::min(variable.getAlign(), Align(16)));
  if (size % 4 != 0 && padded != size && !variable.isArrayAllocation())
    variable.setAllocatedType(ArrayType::get(Type::getInt8Ty(variable.getContext()), padded));
}

// With optnone, the mask of active lanes is restored in a way that suits only the register
// allocator of -O0. The other one, which the link uses, copies a register while lanes are off.
static void drop_optnone(Module &module) {
  for (Function &function : module)
    function.removeFnAttr(Attribute::OptimizeNone);
}

// LLVM 19 also crashes on a function whose last call goes with the dead code that the back end
// removes. Where objects of -O0 meet an optimised link, the optimiser must get to that code first.
void repair_unoptimised_code(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (LLVM_VERSION_MAJOR == 19 && Triple(module.getTargetTriple()).isAMDGCN())
    drop_optnone(module);
}

void repair_amd_back_end(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  if (LLVM_VERSION_MAJOR > 19)
    drop_optnone(module);
  for (Function &function : module) {
    for (Instruction &each : instructions(function))
      if (auto *narrowing = dyn_cast<AddrSpaceCastInst>(&each);
          narrowing && LLVM_VERSION_MAJOR == 21)
        skip_round_trip(*narrowing);
    for (Instruction &each : make_early_inc_range(instructions(function)))
      if (auto *widening = dyn_cast<AddrSpaceCastInst>(&each))
        widen_before_leaving(*widening);
      else if (auto *element = dyn_cast<GetElementPtrInst>(&each))
        stay_wide_when_leaving(*element);
    repair_stack_addresses(function);
    if (!stack_counts_waves(function) && LLVM_VERSION_MAJOR == 22)
      take_one_lanes_room(function);
    if (!stack_counts_waves(function))
      protect_frame(function);
    if (function.hasFnAttribute("kernel") && !function.isDeclaration())
      for (Instruction &each : function.front())
        if (auto *variable = dyn_cast<AllocaInst>(&each))
          pad_odd_variable(*variable);
  }
}

} // namespace ompwave

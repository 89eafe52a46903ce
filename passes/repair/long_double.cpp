// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang refuses long double in device code, but not inside the templates of a system header, where
// the back ends then crash. Each operation on x86's format becomes a call of libc/long_double.c:
//
//   x * y     =>     __ompwave_long_multiply(bits of x, bits of y)
#include "repair/repairs.h"
#include "support/openmp_ir.h"
#include "support/tidy.h"

#include <llvm/Analysis/ConstantFolding.h>

#include <cmath>

namespace ompwave {

static bool is_long(const Value *value) { return value->getType()->isX86_FP80Ty(); }

// <random> takes logarithms of constants for each number that it draws.
static Constant *fold(Instruction &operation) {
  if (callee_name(operation) != "llvm.log.f80")
    return ConstantFoldInstruction(&operation, operation.getDataLayout());
  const auto *argument = dyn_cast<ConstantFP>(operation.getOperand(0));
  if (!argument || std::numeric_limits<long double>::digits != 64)
    return nullptr;
  const APInt bits = argument->getValueAPF().bitcastToAPInt();
  long double value = 0;
  std::array<uint64_t, 2> words = {bits.getRawData()[0], bits.getRawData()[1]};
  std::memcpy(&value, words.data(), std::min(sizeof value, sizeof words));
  value = std::log(value);
  std::memcpy(words.data(), &value, std::min(sizeof value, sizeof words));
  return ConstantFP::get(operation.getContext(),
                         APFloat(APFloat::x87DoubleExtended(), APInt(80, words)));
}

namespace {

class Lowering {
public:
  explicit Lowering(Instruction &operation) : operation(operation), builder(&operation) {}

  // Null for what only moves a value.
  Value *result() {
    Value *first = operation.getOperand(0);
    Type *type = operation.getType();
    switch (operation.getOpcode()) {
    case Instruction::FAdd:
      return compute("add", {first, operation.getOperand(1)});
    case Instruction::FSub:
      return compute("add", {first, negated(operation.getOperand(1))});
    case Instruction::FMul:
      return compute("multiply", {first, operation.getOperand(1)});
    case Instruction::FDiv:
      return compute("divide", {first, operation.getOperand(1)});
    case Instruction::FNeg:
      return negated(first);
    case Instruction::FCmp: // a predicate has a bit for each of: equal, greater, less, unordered
      return builder.CreateIsNotNull(
          builder.CreateAnd(call("compare", builder.getInt32Ty(), {first, operation.getOperand(1)}),
                            cast<FCmpInst>(operation).getPredicate()));
    case Instruction::FPExt:
      return compute("from_double", {builder.CreateFPCast(first, builder.getDoubleTy())});
    case Instruction::FPTrunc: // rounding to odd first keeps the second step right
      return builder.CreateFPCast(call("to_double", builder.getDoubleTy(),
                                       {first, builder.getInt32(type->isDoubleTy() ? 0 : 1)}),
                                  type);
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return compute("from_integer", {builder.CreateIntCast(first, builder.getInt128Ty(),
                                                            isa<SIToFPInst>(operation))});
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return builder.CreateTrunc(call("to_integer", builder.getInt128Ty(), {first}), type);
    case Instruction::Load:
      return builder.CreateBitCast(builder.CreateAlignedLoad(builder.getIntNTy(80), first,
                                                             getLoadStoreAlignment(&operation)),
                                   type);
    case Instruction::Store:
      return builder.CreateAlignedStore(builder.CreateBitCast(first, builder.getIntNTy(80)),
                                        operation.getOperand(1), getLoadStoreAlignment(&operation));
    case Instruction::FRem:
      return missing("fmod");
    default:
      return isa<IntrinsicInst>(operation) ? function(cast<IntrinsicInst>(operation)) : nullptr;
    }
  }

private:
  Value *function(IntrinsicInst &intrinsic) {
    Value *first = intrinsic.getOperand(0);
    switch (intrinsic.getIntrinsicID()) {
    case Intrinsic::fabs:
      return number(builder.CreateAnd(bits(first), APInt::getLowBitsSet(128, SIGN)));
    case Intrinsic::fmuladd:
      return compute(
          "add", {compute("multiply", {first, intrinsic.getOperand(1)}), intrinsic.getOperand(2)});
    case Intrinsic::log:
      return compute("log", {first});
    default:
      return missing(callee_name(intrinsic).split('.').second.split('.').first);
    }
  }

  // The link stops if the call is still there then.
  Value *missing(StringRef name) {
    CallInst *stop = call(("has_no_" + name).str(), operation.getType(), {});
    stop->getCalledFunction()->addFnAttr(
        "dontcall-error",
        ("ompwave: the device has no " + name + " of a long double; use double").str());
    return stop;
  }

  Value *bits(Value *value) {
    return builder.CreateZExt(builder.CreateBitCast(value, builder.getIntNTy(80)),
                              builder.getInt128Ty());
  }
  Value *number(Value *wide) {
    return builder.CreateBitCast(builder.CreateTrunc(wide, builder.getIntNTy(80)),
                                 Type::getX86_FP80Ty(builder.getContext()));
  }
  Value *negated(Value *value) {
    return number(builder.CreateXor(bits(value), APInt::getOneBitSet(128, SIGN)));
  }

  CallInst *call(const Twine &name, Type *result, ArrayRef<Value *> operands) {
    SmallVector<Value *> arguments;
    for (Value *operand : operands)
      arguments.push_back(is_long(operand) ? bits(operand) : operand);
    CallInst *made = call_library(builder, ("__ompwave_long_" + name).str(), result, arguments);
    made->setDoesNotAccessMemory();
    made->addFnAttr(Attribute::WillReturn);
    return made;
  }
  Value *compute(StringRef name, ArrayRef<Value *> operands) {
    return number(call(name, builder.getInt128Ty(), operands));
  }

  static constexpr unsigned SIGN = 79;
  Instruction &operation;
  IRBuilder<> builder;
};

} // namespace

void repair_long_doubles(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // NVIDIA's back end cannot pass the type to a function.
  if (Triple(module.getTargetTriple()).isNVPTX())
    for (Function &function : module)
      inline_calls(function, [](const CallInst &call) {
        return is_long(&call) || any_of(call.args(), is_long);
      });
  for (Function &function : module)
    for (Instruction &each : make_early_inc_range(instructions(function))) {
      if (each.getNumOperands() == 0 || (!is_long(&each) && !is_long(each.getOperand(0))))
        continue;
      Value *result = each.getType()->isVoidTy() ? nullptr : fold(each);
      if (!result)
        result = Lowering(each).result();
      if (result) {
        each.replaceAllUsesWith(result);
        each.eraseFromParent();
      }
    }
}

} // namespace ompwave

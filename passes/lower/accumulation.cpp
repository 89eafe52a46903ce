// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM's RecurrenceDescriptor needs a loop, and fast-math flags that OpenMP makes needless.
#include "lower/accumulation.h"

namespace ompwave {

std::optional<Operation> extreme_of(const Value &condition, const Value &if_true,
                                    const Value &if_false) {
  const auto *comparison = dyn_cast<CmpInst>(&condition);
  if (!comparison)
    return std::nullopt;
  CmpInst::Predicate predicate = comparison->getPredicate();
  if (comparison->getOperand(0) == &if_false && comparison->getOperand(1) == &if_true)
    predicate = comparison->getSwappedPredicate();
  else if (comparison->getOperand(0) != &if_true || comparison->getOperand(1) != &if_false)
    return std::nullopt;
  switch (CmpInst::getStrictPredicate(predicate)) {
  case CmpInst::FCMP_OLT:
  case CmpInst::FCMP_ULT:
  case CmpInst::ICMP_SLT:
    return Operation::MIN;
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_UGT:
  case CmpInst::ICMP_SGT:
    return Operation::MAX;
  case CmpInst::ICMP_ULT:
    return Operation::UNSIGNED_MIN;
  case CmpInst::ICMP_UGT:
    return Operation::UNSIGNED_MAX;
  default:
    return std::nullopt;
  }
}

// Of a step whose operand number `index` is the running value.
static std::optional<Operation> operator_of(const Instruction &step, unsigned index) {
  static const struct {
    unsigned opcode;
    Intrinsic::ID intrinsic;
    Operation op;
    std::optional<unsigned> only_operand;
  } forms[] = {
      {Instruction::Add, 0, Operation::ADD, {}},
      {Instruction::FAdd, 0, Operation::ADD, {}},
      {Instruction::Sub, 0, Operation::ADD, 0},
      {Instruction::FSub, 0, Operation::ADD, 0},
      {Instruction::Mul, 0, Operation::MULTIPLY, {}},
      {Instruction::FMul, 0, Operation::MULTIPLY, {}},
      {Instruction::And, 0, Operation::AND, {}},
      {Instruction::Or, 0, Operation::OR, {}},
      {Instruction::Xor, 0, Operation::XOR, {}},
      {Instruction::Call, Intrinsic::fmuladd, Operation::ADD, 2},
      {Instruction::Call, Intrinsic::fma, Operation::ADD, 2},
      {Instruction::Call, Intrinsic::smin, Operation::MIN, {}},
      {Instruction::Call, Intrinsic::minnum, Operation::MIN, {}},
      {Instruction::Call, Intrinsic::smax, Operation::MAX, {}},
      {Instruction::Call, Intrinsic::maxnum, Operation::MAX, {}},
      {Instruction::Call, Intrinsic::umin, Operation::UNSIGNED_MIN, {}},
      {Instruction::Call, Intrinsic::umax, Operation::UNSIGNED_MAX, {}},
  };
  if (isa<SelectInst>(step))
    return extreme_of(*step.getOperand(0), *step.getOperand(1), *step.getOperand(2));
  const auto *call = dyn_cast<IntrinsicInst>(&step);
  for (const auto &form : forms)
    if (form.opcode == step.getOpcode() && form.intrinsic == (call ? call->getIntrinsicID() : 0) &&
        form.only_operand.value_or(index) == index)
      return form.op;
  return std::nullopt;
}

// Empty if anything but the result has a use that ends the search.
static SmallSetVector<Instruction *, 8> all_that_depend(Instruction &start, const Value &result,
                                                        function_ref<bool(const Use &)> is_end) {
  SmallSetVector<Instruction *, 8> steps;
  steps.insert(&start);
  for (size_t i = 0; i < steps.size(); i++)
    for (Use &use : steps[i]->uses())
      if (!is_end(use))
        steps.insert(cast<Instruction>(use.getUser()));
      else if (steps[i] != &result)
        return {};
  return steps;
}

std::optional<Accumulation> Accumulation::of(Instruction &start, Value &result,
                                             function_ref<bool(const Use &)> is_end) {
  const SmallSetVector<Instruction *, 8> steps = all_that_depend(start, result, is_end);
  if (steps.empty())
    return std::nullopt;
  auto is_step = [&](Value *value) { return steps.contains(dyn_cast<Instruction>(value)); };
  std::optional<Operation> common;
  bool has_wider_integer = false;
  for (Instruction *step : drop_begin(steps)) {
    // C computes in the wider of two types, and converts the result back.
    if (isa<FPExtInst, FPTruncInst, SExtInst, ZExtInst, TruncInst>(step) &&
        step->getType()->getScalarSizeInBits() >= start.getType()->getScalarSizeInBits()) {
      has_wider_integer |= step->getType()->isIntegerTy();
      continue;
    }
    if (isa<CmpInst>(step)) { // for a minimum or maximum
      if (!all_of(step->users(), [](User *user) {
            return isa<SelectInst>(user) && operator_of(*cast<Instruction>(user), 0);
          }))
        return std::nullopt;
      continue;
    }
    const auto values = drop_begin(step->operands(), isa<SelectInst>(step) ? 1 : 0);
    if (all_of(values, is_step) &&
        (isa<PHINode>(step) || (isa<SelectInst>(step) && !is_step(step->getOperand(0)))))
      continue;
    const std::optional<Operation> op =
        count_if(values, is_step) == 1
            ? operator_of(*step, find_if(values, is_step)->getOperandNo())
            : std::nullopt;
    if (!op || common.value_or(*op) != *op)
      return std::nullopt;
    common = op;
  }
  if (!common || (has_wider_integer && *common >= Operation::MIN) || !is_step(&result) ||
      result.getType() != start.getType() ||
      !(start.getType()->isIntegerTy() || start.getType()->isIEEELikeFPTy()))
    return std::nullopt;
  return Accumulation{*common, steps};
}

Constant *identity_of(Operation op, Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  const bool is_real = type->isFloatingPointTy();
  switch (op) {
  case Operation::ADD:
    return is_real ? ConstantFP::getNegativeZero(type) : ConstantInt::get(type, 0);
  case Operation::MULTIPLY:
    return is_real ? ConstantFP::get(type, 1) : ConstantInt::get(type, 1);
  case Operation::MIN:
    return is_real ? ConstantFP::getInfinity(type)
                   : ConstantInt::get(type, APInt::getSignedMaxValue(bits));
  case Operation::MAX:
    return is_real ? ConstantFP::getInfinity(type, true)
                   : ConstantInt::get(type, APInt::getSignedMinValue(bits));
  case Operation::AND:
  case Operation::UNSIGNED_MIN:
    return Constant::getAllOnesValue(type);
  default:
    return Constant::getNullValue(type);
  }
}

Value *combine(IRBuilder<> &builder, Operation op, Value *left, Value *right) {
  const bool is_real = left->getType()->isFloatingPointTy();
  auto call = [&](Intrinsic::ID id) { return builder.CreateBinaryIntrinsic(id, left, right); };
  switch (op) {
  case Operation::ADD:
    return is_real ? builder.CreateFAdd(left, right) : builder.CreateAdd(left, right);
  case Operation::MULTIPLY:
    return is_real ? builder.CreateFMul(left, right) : builder.CreateMul(left, right);
  case Operation::AND:
    return builder.CreateAnd(left, right);
  case Operation::OR:
    return builder.CreateOr(left, right);
  case Operation::XOR:
    return builder.CreateXor(left, right);
  case Operation::MIN:
    return call(is_real ? Intrinsic::minnum : Intrinsic::smin);
  case Operation::MAX:
    return call(is_real ? Intrinsic::maxnum : Intrinsic::smax);
  case Operation::UNSIGNED_MIN:
    return call(Intrinsic::umin);
  default:
    return call(Intrinsic::umax);
  }
}

} // namespace ompwave

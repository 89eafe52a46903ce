// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang computes each element's address from all its subscripts, with 64-bit products.
//
//   a + (i - 1) + (j + 1 - 1) * n      =>      (a + (i - 1) + (j - 1) * n) + n
//
// The points of a stencil then share the first part, and the second does not change in the loop.
#include "fortran/steps.h"

namespace ompwave {

using namespace PatternMatch;

// Takes the constant out of `subscript - lower bound`, and gives it; or null.
static Constant *take_shift(BinaryOperator &position) {
  Value *subscript = position.getOperand(0);
  match(subscript, m_SExt(m_Value(subscript)));
  Value *variable = nullptr;
  ConstantInt *shift = nullptr;
  const bool adds = match(subscript, m_NSWAdd(m_Value(variable), m_ConstantInt(shift)));
  if (!adds && !match(subscript, m_NSWSub(m_Value(variable), m_ConstantInt(shift))))
    return nullptr;
  position.setOperand(0, IRBuilder<>(&position).CreateSExt(variable, position.getType()));
  const APInt wide = shift->getValue().sext(position.getType()->getIntegerBitWidth());
  return ConstantInt::get(position.getType(), adds ? wide : -wide);
}

// Gives what it took out of `offset`, a sum of positions times strides, or null.
static Value *take_shifts(Value *offset, IRBuilder<> &builder) {
  auto *step = dyn_cast<BinaryOperator>(offset);
  if (!step || !step->hasOneUse())
    return nullptr;
  Value *taken = nullptr;
  if (step->getOpcode() == Instruction::Sub) {
    taken = take_shift(*step);
  } else if (step->getOpcode() == Instruction::Mul) {
    taken = take_shifts(step->getOperand(0), builder);
    taken = taken ? builder.CreateMul(taken, step->getOperand(1)) : nullptr;
  } else if (step->getOpcode() == Instruction::Add) {
    taken = take_shifts(step->getOperand(0), builder);
    if (Value *more = take_shifts(step->getOperand(1), builder))
      taken = taken ? builder.CreateAdd(taken, more) : more;
  }
  if (taken) // the element that is left may lie outside the array
    step->setHasNoUnsignedWrap(false);
  return taken;
}

void relate_neighbours(Function &function) {
  for (Instruction &each : make_early_inc_range(instructions(function))) {
    auto *element = dyn_cast<GetElementPtrInst>(&each);
    if (!element || element->getNumIndices() != 1)
      continue;
    IRBuilder<> builder(element);
    Value *shift = take_shifts(element->getOperand(1), builder);
    if (!shift)
      continue;
    Type *type = element->getSourceElementType();
    Value *centre = builder.CreateGEP(type, element->getPointerOperand(), element->getOperand(1));
    element->replaceAllUsesWith(builder.CreateGEP(type, centre, shift));
    element->eraseFromParent();
  }
}

} // namespace ompwave

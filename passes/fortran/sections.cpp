// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. flang 22 takes a dimension with a single subscript for one of extent 1, and so maps
// and updates the wrong elements of an array whose shape is not constant. For a(:, j, k):
//
//   offset = (k * 1 + j) * extent(1)      =>      offset = (k * extent(2) + j) * extent(1)
#include "fortran/steps.h"

#include <llvm/Support/Regex.h>

namespace ompwave {

using namespace PatternMatch;

enum { BYTES_BEFORE_DIMENSIONS = 24, DIMENSIONS_FIELD = 7 };
enum { EXTENT = 1, FIELDS_OF_DIMENSION = 3 };

namespace {

// The descriptor of the array in which `section` lies: a value, or an address, or neither.
struct Shape {
  explicit Shape(GetElementPtrInst &section);
  Value *extent(IRBuilder<> &builder, unsigned dimension) const;

  Value *value = nullptr, *address = nullptr;
  uint64_t rank = 0; // if it is known
};

} // namespace

static uint64_t rank_of(Type *descriptor) {
  return descriptor->getStructNumElements() > DIMENSIONS_FIELD &&
                 descriptor->getStructElementType(DIMENSIONS_FIELD)->isArrayTy()
             ? descriptor->getStructElementType(DIMENSIONS_FIELD)->getArrayNumElements()
             : 0;
}

Shape::Shape(GetElementPtrInst &section) {
  Value *base = section.getPointerOperand();
  const DominatorTree dominators(*section.getFunction());
  for (User *user : base->users())
    if (auto *made = dyn_cast<InsertValueInst>(user);
        made && made->getFunction() == section.getFunction() &&
        is_descriptor_type(made->getType()) && made->getIndices().front() == 0 &&
        dominators.dominates(made, &section)) {
      value = made;
      rank = rank_of(made->getType());
      return;
    }
  Value *place = getLoadStorePointerOperand(base);
  const auto *field = dyn_cast_or_null<GetElementPtrInst>(place);
  if (field && is_descriptor_type(field->getSourceElementType()))
    rank = rank_of(field->getSourceElementType());
  if (rank != 0 || isa_and_nonnull<Constant>(place))
    address = place;
}

Value *Shape::extent(IRBuilder<> &builder, unsigned dimension) const {
  if (value)
    return builder.CreateExtractValue(value, {DIMENSIONS_FIELD, dimension, EXTENT});
  const uint64_t offset =
      BYTES_BEFORE_DIMENSIONS + (dimension * FIELDS_OF_DIMENSION + EXTENT) * sizeof(int64_t);
  return builder.CreateLoad(builder.getInt64Ty(),
                            builder.CreateConstGEP1_64(builder.getInt8Ty(), address, offset));
}

// False if it cannot tell that the offset is right, as when flang has folded a product.
static bool mend(GetElementPtrInst &section) {
  const Shape shape(section);
  Value *offset = section.getOperand(1);
  for (unsigned dimension = 0;; dimension++) {
    Value *above = offset;
    if (!match(offset, m_Add(m_Value(above), m_Value())) && dimension + 1 >= shape.rank)
      return true;
    auto *product = dyn_cast<BinaryOperator>(above);
    if (!product || product->getOpcode() != Instruction::Mul)
      return match(above, m_Zero());
    if (match(product->getOperand(1), m_One())) {
      if (!shape.value && !shape.address)
        return false;
      IRBuilder<> builder(product);
      product->setOperand(1, shape.extent(builder, dimension));
    }
    offset = product->getOperand(0);
  }
}

// Each list item has a text of the form ";file;a(:,2,5);line;column;;".
static void refuse_single_subscripts(Module &host) {
  const Regex item("^;([^;]*);([^;]*[(,][^;:(,]+,([^;()]*,)?-?[0-9]+(:[^;(),]*)?\\));([0-9]+);");
  for (const GlobalVariable &global : host.globals()) {
    const auto *text =
        global.hasInitializer() ? dyn_cast<ConstantDataArray>(global.getInitializer()) : nullptr;
    SmallVector<StringRef> parts;
    if (text && text->isCString() && item.match(text->getAsCString(), &parts))
      host.getContext().emitError("ompwave: flang may map other elements in place of " + parts[2] +
                                  ", declared at " + parts[1] + ":" + parts.back() +
                                  "; write each single subscript as a range, such as 2:2");
  }
}

void repair_sections(Module &host) {
  bool are_right = true;
  for (Function &function : host)
    for (Instruction &each : instructions(function))
      if (auto *section = dyn_cast<GetElementPtrInst>(&each);
          section && section->getName().starts_with("array_offset") &&
          section->getNumIndices() == 1)
        are_right &= mend(*section);
  if (!are_right)
    refuse_single_subscripts(host);
}

} // namespace ompwave

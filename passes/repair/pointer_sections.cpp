// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Once clang has moved a pointer p off the stack, a reduction of p[a:b] in the same function takes
// the eight bytes of p for its private copy. The copy gets a place of its own.
#include "repair/repairs.h"
#include "support/openmp_ir.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

// The loop reaches the copy through copy + (p - &p[a]). That p is an outer construct's own, if one
// reduces the section too.
static bool is_base_of_copy(const User *user, const CallInst &pointer) {
  const auto *base = dyn_cast<GetElementPtrInst>(user);
  Value *place = nullptr;
  if (!base || base->getNumIndices() != 1 ||
      !match(base->getOperand(1),
             m_SDiv(m_Sub(m_PtrToInt(m_Load(m_Value(place))), m_Value()), m_Value())))
    return false;
  return place == &pointer ||
         (!base->getSourceElementType()->isPointerTy() && any_of(pointer.users(), [](auto *one) {
           return isa<LoadInst>(one) && one->getType()->isPointerTy();
         }));
}

static bool fills_reduction_list(const StoreInst &store) {
  const Value *list = store.getPointerOperand()->stripInBoundsConstantOffsets();
  return any_of(calls_of(*const_cast<Function *>(store.getFunction()), "__kmpc_nvptx_"),
                [&](const CallInst *call) {
                  return any_of(call->args(),
                                [&](const Value *one) { return one->stripPointerCasts() == list; });
                });
}

static bool means_copy(const Use &use) {
  const User *user = use.getUser();
  if (const auto *store = dyn_cast<StoreInst>(user))
    return use.get() == store->getValueOperand()
               ? fills_reduction_list(*store)
               : !store->getValueOperand()->getType()->isPointerTy();
  return isa<GetElementPtrInst, PHINode, ICmpInst>(user) ||
         (isa<LoadInst>(user) && !user->getType()->isPointerTy());
}

// 0 if that is not a constant, or if clang's calls for an object cannot be told from the program's.
static uint64_t size_of_copy(const CallInst &pointer) {
  uint64_t size = 0;
  for (const User *user : pointer.users()) {
    if (isa<CallInst>(user) && callee_name(*user) != "__kmpc_free_shared")
      return 0;
    const auto *step = dyn_cast<GetElementPtrInst>(user);
    if (!step)
      continue;
    const auto *count = dyn_cast<ConstantInt>(step->getOperand(1));
    if (!count && !is_base_of_copy(step, pointer))
      return 0;
    const uint64_t element = pointer.getDataLayout().getTypeAllocSize(step->getSourceElementType());
    size = std::max(size, element * (count ? count->getZExtValue() : 1));
  }
  return size;
}

void repair_pointer_sections(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *pointer : calls_of(module, "__kmpc_alloc_shared")) {
    const auto base = find_if(pointer->users(),
                              [&](const User *user) { return is_base_of_copy(user, *pointer); });
    if (base == pointer->user_end() || !match(pointer->getArgOperand(0), m_SpecificInt(8)))
      continue;
    Instruction &place = *cast<Instruction>(*base);
    const uint64_t size = size_of_copy(*pointer);
    if (!size) {
      refuse(place, "this reduction of a section would overwrite its pointer, because an address "
                    "is taken through that pointer; write `p + i` for `&p[i]`");
      continue;
    }
    Value *copy =
        stack_variable(*pointer->getFunction(),
                       ArrayType::get(Type::getInt8Ty(module.getContext()), size), "copy");
    cast<AllocaInst>(copy->stripPointerCasts())->setAlignment(Align(16));
    pointer->replaceUsesWithIf(copy, means_copy);
    remark(place, "this reduced section now has a private copy");
  }
}

} // namespace ompwave

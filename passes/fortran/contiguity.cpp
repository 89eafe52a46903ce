// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. flang maps an assumed-shape or pointer array as if its elements had no gaps. The
// program now stops at one that has, unless nothing is to be copied: its storage is present
// already.
#include "fortran/list_items.h"

namespace ompwave {

// Null unless the item is an array's elements. Some constructs leave the descriptor out.
static Value *descriptor_of(const ListItem &item) {
  Value *place =
      item.type & MAP_POINTER_AND_OBJECT ? item.base : getLoadStorePointerOperand(item.base);
  if (!place || item.type & MAP_RETURN_ADDRESS)
    return nullptr;
  const auto *field = dyn_cast<GetElementPtrInst>(place);
  const Type *type = field ? field->getSourceElementType() : record_at(*place);
  return type && is_descriptor_type(type) ? place : nullptr;
}

static Value *is_within_reach(IRBuilder<> &builder, const ListItem &item, CallInst &call) {
  Value *device = device_of(call, builder);
  Type *answer = builder.getInt32Ty();
  Value *is_present = call_library(builder, "omp_target_is_present", answer, {item.begin, device});
  Value *is_shared =
      call_library(builder, "omp_target_is_accessible", answer, {item.begin, item.size, device});
  return builder.CreateIsNotNull(builder.CreateOr(is_present, is_shared));
}

static void check_argument(const ListItem &item, Value *descriptor, CallInst &call) {
  IRBuilder<> builder(&call);
  auto go_on_if = [&](Value *condition) {
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false));
  };
  go_on_if(builder.CreateIsNotNull(item.size)); // an absent argument's descriptor holds junk
  go_on_if(builder.CreateNot(
      call_library(builder, "_FortranAIsContiguous", builder.getInt1Ty(), {descriptor})));
  if (callee_name(call).contains("update"))
    go_on_if(builder.CreateICmpNE(
        device_of(call, builder),
        call_library(builder, "omp_get_initial_device", builder.getInt32Ty(), {})));
  else
    go_on_if(builder.CreateNot(is_within_reach(builder, item, call)));
  stop_program(builder, "ompwave: an array that is not contiguous cannot be mapped or updated; map "
                        "all of it first, or give the dummy argument the attribute `contiguous`");
}

void check_contiguity(ItemList &list) {
  if (list.call->getFunction() != list.end->getFunction() ||
      callee_name(*list.call).contains("_end"))
    return;
  for (const ListItem &item : list.items)
    if (Value *descriptor = descriptor_of(item))
      check_argument(item, descriptor, *list.call);
}

} // namespace ompwave

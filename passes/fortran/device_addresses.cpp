// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. Mends `target data` with `use_device_addr` or `use_device_ptr`.
#include "fortran/list_items.h"

namespace ompwave {

// flang has the host read the device's descriptor. It gets a copy of its own instead, which points
// to the device's elements. `begin` is one that is mapped; null means the first.
static Value *describe_on_host(LoadInst &result, Value *descriptor, Value *begin, CallInst &call) {
  IRBuilder<> builder(&result);
  Type *type = record_at(*descriptor);
  Type *pointer = builder.getPtrTy();
  Value *base = builder.CreateLoad(pointer, descriptor);
  begin = begin ? begin : base;
  Value *mapped =
      call_library(builder, "omp_get_mapped_ptr", pointer, {begin, device_of(call, builder)});
  Value *moved =
      builder.CreatePtrAdd(mapped, builder.CreatePtrDiff(builder.getInt8Ty(), base, begin));
  Value *copy = stack_variable(*result.getFunction(), type, "descriptor");
  builder.CreateMemCpy(copy, {}, descriptor, {}, result.getDataLayout().getTypeAllocSize(type));
  builder.CreateStore(builder.CreateSelect(builder.CreateIsNull(mapped), base, moved), copy);
  return copy;
}

static void replace_descriptor(ItemList &list, const ListItem &item) {
  const StructType *type = record_at(*item.base);
  if (!type || !is_descriptor_type(type))
    return;
  Value *begin = nullptr;
  for (const ListItem &other : list.items)
    if (other.type & MAP_POINTER_AND_OBJECT && other.base->stripPointerCasts() == item.base)
      begin = other.begin;
  for (User *user : item.base_slot->users())
    if (auto *result = dyn_cast<LoadInst>(user))
      result->replaceAllUsesWith(describe_on_host(*result, item.base, begin, *list.call));
}

// flang skips the construct's body if its `if` clause is false. Here it then runs for the host.
static void run_body_always(CallInst &begin) {
  BasicBlock *before = begin.getParent()->getSinglePredecessor();
  auto *branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  if (!branch || !branch->isConditional() ||
      !begin.getParent()->getName().starts_with("omp_if.then"))
    return;
  IRBuilder<> builder(&begin);
  Value *host = call_library(builder, "omp_get_initial_device", builder.getInt32Ty(), {});
  begin.setArgOperand(1, builder.CreateSelect(branch->getCondition(), begin.getArgOperand(1),
                                              builder.CreateSExt(host, builder.getInt64Ty())));
  branch->setCondition(builder.getTrue());
}

void repair_device_addresses(ItemList &list) {
  auto asks = [](const ListItem &item) { return item.type & MAP_RETURN_ADDRESS; };
  if (!list.kernel.empty() || none_of(list.items, asks))
    return;
  run_body_always(*list.call);
  for (const ListItem &item : list.items)
    replace_descriptor(list, item);
}

} // namespace ompwave

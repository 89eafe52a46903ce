// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. Reads a construct's list items from the stores that fill flang's arrays of them.
#include "fortran/list_items.h"

namespace ompwave {

using Test = function_ref<bool(const Value &)>;

// The first instruction from `start` on, or operand of one, that passes `test`. It looks into the
// functions of a task too.
static Value *first_from(Instruction &start, Test test) {
  for (Instruction *each = &start; each;) {
    if (test(*each))
      return each;
    for (Value *operand : each->operands()) {
      if (test(*operand))
        return operand;
      auto *part = dyn_cast<Function>(operand);
      if (part && (is_outlined(*part) || part->getName().starts_with(".omp_target_task_proxy")))
        if (Value *found = first_from(part->front().front(), test))
          return found;
    }
    BasicBlock *next = each->getParent()->getSingleSuccessor();
    each = !each->isTerminator() ? each->getNextNode() : next ? &next->front() : nullptr;
  }
  return nullptr;
}

static Value *first_named(Instruction &start, StringRef prefix) {
  return first_from(start, [&](const Value &value) { return value.getName().starts_with(prefix); });
}

// Null for an element that has no store.
static SmallVector<StoreInst *> stores_into(Value &array, size_t count) {
  SmallVector<StoreInst *> stores(count);
  for (User *element : array.users())
    for (User *user : element->users())
      if (auto *store = dyn_cast<StoreInst>(user);
          store && isa<GetElementPtrInst>(element) && store->getPointerOperand() == element)
        stores[cast<ConstantInt>(element->getOperand(2))->getZExtValue()] = store;
  return stores;
}

// Those sizes that are constants are copied from a global.
static GlobalVariable *constants_for(Value &sizes) {
  for (User *user : sizes.users())
    if (auto *copy = dyn_cast<MemCpyInst>(user); copy && copy->getRawDest() == &sizes)
      return dyn_cast<GlobalVariable>(copy->getSource());
  return dyn_cast<GlobalVariable>(&sizes);
}

std::optional<ItemList> ItemList::of(AllocaInst &bases) {
  const size_t count = bases.getAllocatedType()->getArrayNumElements();
  const SmallVector<StoreInst *> base_stores = stores_into(bases, count);
  if (count == 0 || is_contained(base_stores, nullptr))
    return std::nullopt;
  Instruction &start = *base_stores[0];
  ItemList list;
  list.bases = &bases;
  list.begins = first_named(start, ".offload_ptrs");
  list.types = cast_or_null<GlobalVariable>(first_named(start, ".offload_maptypes"));
  list.call = cast_or_null<CallInst>(first_from(
      start, [](const Value &value) { return callee_name(value).starts_with("__tgt_target"); }));
  Value *sizes = first_named(start, ".offload_sizes");
  if (!list.begins || !list.types || !list.call || !sizes)
    return std::nullopt;
  list.sizes = dyn_cast<AllocaInst>(sizes);
  for (const Value *argument : list.call->args())
    if (StringRef name = argument->getName(); name.consume_back(".region_id"))
      list.kernel = name.drop_front();

  const SmallVector<StoreInst *> begin_stores = stores_into(*list.begins, count);
  const SmallVector<StoreInst *> size_stores = stores_into(*sizes, count);
  for (unsigned i = 0; i < count; i++)
    list.items.push_back(
        {base_stores[i]->getValueOperand(), begin_stores[i]->getValueOperand(),
         size_stores[i] ? size_stores[i]->getValueOperand()
                        : constants_for(*sizes)->getInitializer()->getAggregateElement(i),
         cast<ConstantInt>(list.types->getInitializer()->getAggregateElement(i))->getZExtValue(),
         base_stores[i]->getPointerOperand()});
  list.end = (size_stores.back() ? size_stores.back() : begin_stores.back())->getNextNode();
  return list;
}

SmallVector<ItemList, 0> ItemList::all_in(Module &host) {
  SmallVector<ItemList, 0> lists;
  for (Function &function : host)
    for (Instruction &each : instructions(function))
      if (isa<AllocaInst>(each) && each.getName().starts_with(".offload_baseptrs"))
        if (std::optional<ItemList> list = of(cast<AllocaInst>(each)))
          lists.push_back(std::move(*list));
  return lists;
}

SmallVector<ListItem *> ItemList::members_of(const ListItem &parent) {
  SmallVector<ListItem *> members;
  for (ListItem &item : items)
    if (item.type >> MAP_PARENT_SHIFT == uint64_t(&parent - items.data()) + 1)
      members.push_back(&item);
  return members;
}

void ItemList::write() const {
  IRBuilder<> builder(end);
  SmallVector<uint64_t> bits;
  for (auto [index, item] : enumerate(items)) {
    for (auto [array, value] :
         {std::pair{bases, item.base}, {begins, item.begin}, {sizes, item.size}})
      if (array)
        builder.CreateStore(value, builder.CreateConstGEP1_64(value->getType(), array, index));
    bits.push_back(item.type);
  }
  types->setInitializer(ConstantDataArray::get(end->getContext(), bits));
}

StructType *record_at(Value &address) {
  if (const auto *global = dyn_cast<GlobalVariable>(&address))
    return dyn_cast<StructType>(global->getValueType());
  if (const auto *variable = dyn_cast<AllocaInst>(&address))
    return dyn_cast<StructType>(variable->getAllocatedType());
  if (const auto *part = dyn_cast<GEPOperator>(&address);
      part && part->getResultElementType()->isStructTy())
    return cast<StructType>(part->getResultElementType());
  if (!isa<Constant>(address))
    for (const User *user : address.users())
      if (const auto *field = dyn_cast<GetElementPtrInst>(user);
          field && field->getSourceElementType()->isStructTy())
        return cast<StructType>(field->getSourceElementType());
  return nullptr;
}

Value *device_of(CallInst &call, IRBuilder<> &builder) {
  Value *number = builder.CreateTrunc(call.getArgOperand(1), builder.getInt32Ty());
  Value *usual = call_library(builder, "omp_get_default_device", builder.getInt32Ty(), {});
  return builder.CreateSelect(builder.CreateIsNeg(number), usual, number);
}

} // namespace ompwave

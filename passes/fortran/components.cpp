// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. Mends the list items of a derived-type object that flang maps in parts. The first
// item is then the object's, and spans those of its components, which follow.
#include "fortran/list_items.h"

namespace ompwave {

static bool has_pointee(const ListItem *item) { return item->type & MAP_POINTER_AND_OBJECT; }

// Of an object that no clause names, flang maps only the allocatable components that the region
// uses. Each has three items: its descriptor, the address in that, and its elements.
static void map_whole(ListItem &object, ArrayRef<ListItem *> members, Value *size) {
  const ListItem &elements = **find_if(members, has_pointee);
  // The descriptor covers the address. So that item can take over the object's old span, all of
  // which must be present if a part is. An implicit item would accept any part.
  ListItem &address = *(*find_if(members, has_pointee) - 1);
  address.begin = object.begin;
  address.size = object.size;
  address.type &= ~(MAP_IMPLICIT | MAP_TO | MAP_FROM);

  object.begin = object.base;
  object.size = size;
  object.type |= elements.type & (MAP_IMPLICIT | MAP_TO | MAP_FROM);
}

// For an array component with a lower bound other than 1, flang makes a descriptor on the stack and
// takes that for the component.
static bool drop_stray_descriptors(const ListItem &object, ArrayRef<ListItem *> members) {
  bool any = false;
  for (size_t i = 0; i + 2 < members.size(); i++) {
    auto *variable = dyn_cast<AllocaInst>(members[i]->begin);
    if (!variable || !is_descriptor_type(variable->getAllocatedType()) ||
        !has_pointee(members[i + 2]))
      continue;
    ListItem &elements = *members[i + 2];
    elements.base = object.base;
    elements.type &= ~MAP_POINTER_AND_OBJECT;
    for (ListItem *unneeded : members.slice(i, 2)) {
      unneeded->begin = elements.begin;
      unneeded->size = Constant::getNullValue(elements.size->getType());
    }
    any = true;
  }
  return any;
}

// Those that lie within the object, and not behind an allocatable component.
static void span_members(IRBuilder<> &builder, ListItem &object, ArrayRef<ListItem *> members,
                         Value *size) {
  Value *first = size;
  Value *last = builder.getInt64(0);
  for (const ListItem *member : members) {
    Value *offset = builder.CreatePtrDiff(builder.getInt8Ty(), member->begin, object.base);
    Value *is_within = builder.CreateICmpULT(offset, size);
    Value *end = builder.CreateSelect(is_within, builder.CreateAdd(offset, member->size), last);
    first = builder.CreateBinaryIntrinsic(Intrinsic::umin, first, offset);
    last = builder.CreateBinaryIntrinsic(Intrinsic::umax, last, end);
  }
  object.begin = builder.CreatePtrAdd(object.base, first);
  object.size = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, last, first);
}

void repair_components(ItemList &list) {
  IRBuilder<> builder(list.end);
  for (ListItem &object : list.items) {
    const SmallVector<ListItem *> members = list.members_of(object);
    StructType *type = any_of(members, has_pointee) ? record_at(*object.base) : nullptr;
    if (!type || type->isLiteral() || (object.type & ~MAP_KERNEL_ARGUMENT) != 0)
      continue;
    Value *size = builder.getInt64(list.end->getDataLayout().getTypeAllocSize(type));
    if (all_of(members, [](const ListItem *member) { return member->type & MAP_IMPLICIT; }))
      map_whole(object, members, size);
    else if (drop_stray_descriptors(object, members))
      span_members(builder, object, members, size);
    else
      continue;
    list.write();
  }
}

} // namespace ompwave

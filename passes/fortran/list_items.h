// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The list items that flang's host code hands to libomptarget, and the steps that mend them.
#ifndef OMPWAVE_PASSES_FORTRAN_LIST_ITEMS_H
#define OMPWAVE_PASSES_FORTRAN_LIST_ITEMS_H

#include "fortran/steps.h"

namespace ompwave {

// The bits of a map type.
enum : uint64_t {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_POINTER_AND_OBJECT = 0x10,
  MAP_KERNEL_ARGUMENT = 0x20,
  MAP_RETURN_ADDRESS = 0x40,
  MAP_IS_PRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
};
constexpr unsigned MAP_PARENT_SHIFT = 48; // the parent's position, counted from 1

struct ListItem {
  Value *base, *begin, *size;
  uint64_t type;
  Value *base_slot; // where MAP_RETURN_ADDRESS leaves the address
};

// The items of one construct.
class ItemList {
public:
  static SmallVector<ItemList, 0> all_in(Module &host);

  SmallVector<ListItem *> members_of(const ListItem &parent);
  // Has the construct use `items` as they are now. Their values must be there at `end`.
  void write() const;

  SmallVector<ListItem> items;
  Instruction *end = nullptr; // follows the stores that fill flang's arrays
  CallInst *call = nullptr;   // of libomptarget; with `nowait`, in a task's function
  StringRef kernel;           // empty for a data construct

private:
  static std::optional<ItemList> of(AllocaInst &bases);

  Value *bases = nullptr, *begins = nullptr;
  AllocaInst *sizes = nullptr; // null if all are constants
  GlobalVariable *types = nullptr;
};

// The type of the object or descriptor at `address`, or null.
StructType *record_at(Value &address);
// The number of the device that a call of libomptarget is for, as the omp_* routines take it.
Value *device_of(CallInst &call, IRBuilder<> &builder);

void repair_components(ItemList &list);
void pass_whole_strings(ItemList &list);
void repair_device_addresses(ItemList &list);
void check_contiguity(ItemList &list);

} // namespace ompwave

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. flang names the list item of an array's descriptor, and calls that of its elements,
// which follows, "unknown". Messages are mostly about the elements, so they get the name too.
#include "fortran/steps.h"

namespace ompwave {

// Its text is ";file;name;line;column;;".
static bool continues(const Constant *item, const Constant *previous) {
  StringRef text;
  StringRef named;
  if (!getConstantStringInfo(item, text) || !getConstantStringInfo(previous, named))
    return false;
  const auto [file, place] = text.split(";unknown;");
  return !place.empty() && named.starts_with(file) && named.ends_with((";" + place).str());
}

void name_list_items(Module &host) {
  for (GlobalVariable &list : host.globals()) {
    if (!list.getName().starts_with(".offload_mapnames") ||
        !isa<ConstantArray>(list.getInitializer()))
      continue;
    SmallVector<Constant *> items;
    for (Value *each : list.getInitializer()->operands()) {
      auto *item = cast<Constant>(each);
      items.push_back(!items.empty() && continues(item, items.back()) ? items.back() : item);
    }
    list.setInitializer(ConstantArray::get(cast<ArrayType>(list.getValueType()), items));
  }
}

} // namespace ompwave

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a kernel can reach in the whole program.
#ifndef OMPWAVE_PASSES_REACH_H
#define OMPWAVE_PASSES_REACH_H

#include "support/openmp_ir.h"

namespace ompwave {

using Globals = SetVector<GlobalValue *>;

// Follows calls, addresses and initial values.
class References {
public:
  // Everything that `starts` lead to, and they themselves, other than by way of those `left_out`.
  Globals closure(ArrayRef<GlobalValue *> starts, const Globals &left_out = {});

  ArrayRef<GlobalValue *> targets(GlobalValue &global) { return direct(global).targets; }
  void forget(GlobalValue &changed) { known.erase(&changed); }

  // Whether the program's own code among `globals` calls through a pointer.
  bool calls_pointers(const Globals &globals);

private:
  struct Direct {
    SmallVector<GlobalValue *> targets;
    bool calls_pointer = false;
  };
  const Direct &direct(GlobalValue &global);

  DenseMap<GlobalValue *, Direct> known;
};

// Whether the program may call it through a pointer. The runtime's own calls do not count: they go
// to parts of constructs, whose addresses the kernel itself takes.
bool is_behind_pointer(const GlobalValue &global);

// Whether one of `globals` has a name that starts so.
bool has_named(const Globals &globals, StringRef prefix);

inline auto functions_in(const Globals &globals) {
  return map_range(make_filter_range(globals,
                                     [](const GlobalValue *global) {
                                       return isa<Function>(global) && !global->isDeclaration();
                                     }),
                   [](GlobalValue *global) { return cast<Function>(global); });
}

} // namespace ompwave

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel in a module of its own, where the optimiser sees no other.
#ifndef OMPWAVE_PASSES_KERNEL_MODULE_H
#define OMPWAVE_PASSES_KERNEL_MODULE_H

#include "support/reach.h"

namespace ompwave {

// A variable of which each kernel can have its own: LDS, or a marker of workarounds/markers.h.
bool is_kernels_own(const GlobalValue &global);

class KernelModule {
public:
  // Moves the kernel out of the program, with copies of `copied`, which holds all that leads it to
  // a variable of its own. The rest of `reached` stays, and is declared.
  KernelModule(const Kernel &kernel, const Globals &reached, const Globals &copied);

  // Moves all back. Gives the variables in LDS, with the names that they had here.
  SmallVector<std::pair<std::string, GlobalVariable *>> rejoin();

  Module &program;
  std::unique_ptr<Module> module;
};

} // namespace ompwave

#endif

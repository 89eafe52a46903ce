// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds out whether a compile is to have AddressSanitizer on the device.
#ifndef OMPWAVE_PASSES_REQUEST_H
#define OMPWAVE_PASSES_REQUEST_H

#include "support/llvm.h"

namespace ompwave {

// The first step of a compile. If it is asked for, takes the work over from clang's sanitizers.
void read_sanitizer_request(Module &module, ModuleAnalysisManager &analyses);

// After that step; at the link, whether any part of the program is.
bool is_sanitized(const Module &module);

} // namespace ompwave

#endif

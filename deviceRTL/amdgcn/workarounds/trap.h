// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: gfx11 needs a trap to be followed by a loop that halts the wave. Once the back end has
// added that loop, it skips the rest of the function's pseudo-instructions, and later aborts on
// them. In a function of its own, a trap has nothing after it.
// Compilers: clang 22 for gfx11.
// Test: test/link/traps.c
#ifndef OMPWAVE_TRAP_H
#define OMPWAVE_TRAP_H

#include "../../target_common.h"

#if defined(__GFX11__) && __clang_major__ > 19
static inline NOINLINE _Noreturn void trap_safely(void) { __builtin_trap(); }
#else
INLINE _Noreturn void trap_safely(void) { __builtin_trap(); }
#endif

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The kinds of entry point whose inlining has to be steered.
#ifndef OMPWAVE_INLINING_H
#define OMPWAVE_INLINING_H

#include "target_impl.h"

// An entry point that is inlined, so that clang's constant arguments prune it.
//
// Fault: at -O0, forced inlining can leave a function without callers, on which the back end
// crashes. So there it is only a hint.
// Compilers: clang 19 for AMD.
// Test: test/device/reductions.c
#if __clang_major__ < 22
#define EXTERN_INLINE EXTERN inline
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#else
#define EXTERN_INLINE EXTERN __attribute__((always_inline))
#endif

// An entry point that is inlined even at -O0.
#define EXTERN_ALWAYS_INLINE EXTERN __attribute__((always_inline))

// An entry point whose calls outlive the library's own build. OpenMPOpt takes noinline off again,
// and the link takes weak off.
//
// Fault: OpenMPOpt looks for calls to these and adds others. Where it finds none it silently gives
// up, or leaves a kernel without workers.
// Compilers: clang 19 and 22.
// Test: test/device/openmp-opt.c
#define EXTERN_OPAQUE EXTERN __attribute__((noinline, weak))

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The part of the target_impl.h contract that reads the same for every vendor. A vendor's header
// defines GRID_VALUES, its row of grid_values.h, and then includes this one.
#ifndef OMPWAVE_TARGET_COMMON_H
#define OMPWAVE_TARGET_COMMON_H

#include "ompwave/grid_values.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define ALIGN(N) __attribute__((aligned(N)))
// A function that one file of the library offers to another. Name it __ompwave_*: it is linked
// into the user's program.
#define DEVICE __attribute__((visibility("hidden")))
#define DEVICE_INLINE DEVICE __attribute__((always_inline))
// An entry point, which clang or the user's code calls.
#define EXTERN extern __attribute__((visibility("hidden")))
// A function of the C or C++ library, which a program may define for itself.
#define LIBC EXTERN __attribute__((weak))
// Marks a pointer's target as neither LDS nor the stack, which spares an atomic operation a test.
#define GLOBAL __attribute__((address_space(1)))
// Marks a pointer's target as LDS, the memory of a team.
#define LDS __attribute__((address_space(3)))
// A variable in LDS. It holds junk when a kernel starts.
#define SHARED LDS __attribute__((loader_uninitialized))

#define MIN(a, b) __builtin_elementwise_min(a, b)

#define PRId64 __INT64_FMTd__
#define PRIu64 __UINT64_FMTu__

#define WARPSIZE GRID_VALUE(GRID_VALUES, GRID_WARP_SIZE)
#define OMP_STATE_COUNT 32
#define OMP_ACTIVE_PARALLEL_LEVEL 128
#define DS_Slot_Size GRID_VALUE(GRID_VALUES, GRID_SLOT_SIZE)
#define DS_Worker_Warp_Slot_Size (DS_Slot_Size * WARPSIZE)
#define DS_Max_Warp_Number (MAX_THREADS_PER_TEAM / WARPSIZE)

typedef uint64_t __kmpc_impl_lanemask_t;
#define __kmpc_impl_all_lanes (~(__kmpc_impl_lanemask_t)0)

// Who takes part in an atomic operation or a fence.
enum scope {
  SCOPE_TEAM = __MEMORY_SCOPE_WRKGRP,
  SCOPE_DEVICE = __MEMORY_SCOPE_DEVICE,
  SCOPE_SYSTEM = __MEMORY_SCOPE_SYSTEM, // with the host; loads, stores and fences only
};

// Atomic operations on 32 and 64 bits are relaxed: order them with __kmpc_impl_release and
// __kmpc_impl_acquire. Those that change a value return the old one.
#define __kmpc_impl_atomic_load(p, scope) __scoped_atomic_load_n(p, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_store(p, v, scope) __scoped_atomic_store_n(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_add(p, v, scope) __scoped_atomic_fetch_add(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_and(p, v, scope) __scoped_atomic_fetch_and(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_or(p, v, scope) __scoped_atomic_fetch_or(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_xor(p, v, scope) __scoped_atomic_fetch_xor(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_min(p, v, scope) __scoped_atomic_fetch_min(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_exchange(p, v, scope)                                                   \
  __scoped_atomic_exchange_n(p, v, __ATOMIC_RELAXED, scope)
#define __kmpc_impl_atomic_cas(p, expected, desired, scope)                                        \
  __extension__({                                                                                  \
    __typeof__(*(p) + 0) cas_old = (expected);                                                     \
    __scoped_atomic_compare_exchange_n(p, &cas_old, desired, false, __ATOMIC_RELAXED,              \
                                       __ATOMIC_RELAXED, scope);                                   \
    cas_old;                                                                                       \
  })

// The device heap. Null when it is full.
EXTERN char *global_allocate(uint32_t size);
// 0, or non-zero for a pointer that is not the heap's.
EXTERN int global_free(void *pointer);
// Under a host that drains no output it returns -1, and never blocks.
EXTERN int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif

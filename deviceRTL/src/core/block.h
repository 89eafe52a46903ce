// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a block knows of its kernel and of its outermost parallel region.
//
// The state is in separate LDS variables, which take constants wherever they can, and change only
// between aligned barriers. OpenMPOpt can then forward each store to its loads, and a simple kernel
// keeps neither the variables nor the barriers.
#ifndef OMPWAVE_BLOCK_H
#define OMPWAVE_BLOCK_H

#include "core/threads.h"

extern DEVICE LDS uint8_t __ompwave_exec_mode;
extern DEVICE LDS uint8_t __ompwave_may_nest;
extern DEVICE LDS uint32_t __ompwave_largest_block; // that the kernel was compiled for
extern DEVICE struct launch_environment *LDS __ompwave_launch;

// clang makes a kernel SPMD only if one parallel region is all that it does, or if it is a simd
// loop with one thread. This is true of the first kind.
extern DEVICE LDS bool __ompwave_is_one_region;

// 0, or 1 in the outermost region, with OMP_ACTIVE_PARALLEL_LEVEL if that has several threads.
extern DEVICE LDS uint8_t __ompwave_parallel_level;

// The slots that a team occupies: the first so many, or ALL_SLOTS of an SPMD block.
// Outside a region it is 1, but a kernel of one region starts with ALL_SLOTS: the variable then
// has a single value, and folds more readily. No worksharing comes before such a region.
enum { ALL_SLOTS = 0 };
extern DEVICE LDS uint32_t __ompwave_outermost_slots;

INLINE uint32_t count_slots(uint32_t slots) { return slots == ALL_SLOTS ? slot_count() : slots; }

INLINE bool is_spmd(void) { return __ompwave_exec_mode & EXEC_MODE_SPMD; }

// The most threads that a region can have.
INLINE uint32_t thread_limit(void) {
  return is_spmd() ? slot_count() : worker_count() + (worker_count() == 0);
}

// Whether this is the one thread that runs the sequential part of a generic-mode kernel.
INLINE bool is_main_thread(void) { return !is_spmd() && thread_slot() == main_slot(); }

// Whether this is the sequential part of a kernel that OpenMPOpt converted, which all threads run.
INLINE bool all_act_as_main_thread(void) {
  return __ompwave_exec_mode == (EXEC_MODE_GENERIC | EXEC_MODE_SPMD) && !__ompwave_parallel_level;
}

#endif

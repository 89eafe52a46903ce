// What a block knows of its kernel and of its outermost parallel region. Regions nested in that one
// have one thread each, and live in that thread's task records.
//
// The state is in separate LDS variables, which take constants wherever they can, and change only
// between aligned barriers. OpenMPOpt can then forward each store to its loads, and a simple kernel
// keeps neither the variables nor the barriers.
#ifndef OMPWAVE_TEAM_H
#define OMPWAVE_TEAM_H

#include "icv.h"
#include "threads.h"

extern DEVICE LDS uint8_t __ompwave_exec_mode;
extern DEVICE LDS uint8_t __ompwave_may_nest;
extern DEVICE LDS uint32_t __ompwave_largest_block; // that the kernel was compiled for
extern DEVICE struct launch_environment *LDS __ompwave_launch;

// clang makes a kernel SPMD only if one parallel region is all that it does, or if it is a simd
// loop with one thread. This is true of the first kind.
extern DEVICE LDS bool __ompwave_is_one_region;

// 0, or 1 in the outermost region, with OMP_ACTIVE_PARALLEL_LEVEL if that has several threads.
extern DEVICE LDS uint8_t __ompwave_parallel_level;

// A shape is the number of threads in a team, or WHOLE_BLOCK if every slot of an SPMD block has
// one.
// Outside a region it is 1, but a kernel of one region starts with WHOLE_BLOCK: the variable then
// has a single value, and folds more readily. No worksharing comes before such a region.
enum { WHOLE_BLOCK = 0 };
extern DEVICE LDS uint32_t __ompwave_outermost_shape;

INLINE uint32_t size_of_shape(uint32_t shape) {
  return shape == WHOLE_BLOCK ? slot_count() : shape;
}

INLINE bool is_spmd(void) { return __ompwave_exec_mode & EXEC_MODE_SPMD; }

// The most threads that a region can have.
INLINE uint32_t thread_limit(void) {
  return is_spmd() ? slot_count() : worker_count() + (worker_count() == 0);
}

INLINE uint32_t current_level(void) {
  const struct task *task = __ompwave_current_task();
  return task ? task->level : __ompwave_parallel_level & (OMP_ACTIVE_PARALLEL_LEVEL - 1);
}

INLINE bool in_nested_region(void) {
  const struct task *task = __ompwave_current_task();
  return task && task->level > 1;
}

// The team of the innermost region.
struct team {
  uint32_t shape, size;
  uint32_t thread; // the caller's number
};

INLINE struct team team_of_shape(uint32_t shape) {
  return (struct team){shape, size_of_shape(shape), shape == 1 ? 0 : thread_slot()};
}

INLINE struct team current_team(void) {
  return team_of_shape(in_nested_region() ? 1 : __ompwave_outermost_shape);
}

#endif

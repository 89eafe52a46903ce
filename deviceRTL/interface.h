// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points that clang calls. OpenMPOpt knows many by name and exact type, and silently
// skips one whose type differs from that in LLVM's OMPKinds.def.
//
// Define a new one with EXTERN, take it off the exceptions of test/device/entry-points.test, and
// test it at -O0 and -O2 with each clang. A kernel pays only for what it uses because the link
// removes the rest. These rules keep that so; test/device/openmp-opt.c and bench/counts.py check
// the result.
//
// - Team state is in separate LDS variables that take constants. OpenMPOpt forwards such stores,
//   and then drops the variables and their barriers.
// - A feature that changes other code sets a marker, read with MAY_BE_SET, which is a constant in a
//   program without the feature. The passes give each kernel its own copy of each
//   __ompwave_*_marker.
// - An LDS variable that a kernel's start does not write is listed with workarounds/kept_lds.h.
// - The library is built without -ffreestanding, whose attribute stops clang from inlining it.
#ifndef OMPWAVE_INTERFACE_H
#define OMPWAVE_INTERFACE_H

#include "ompwave/ident.h"
#include "ompwave/kernel_abi.h"
#include "ompwave/task_abi.h"
#include "target_common.h"

// Kernels. The gtid that many entry points take comes from __kmpc_global_thread_num.
EXTERN int32_t __kmpc_target_init(const struct kernel_environment *kernel,
                                  struct launch_environment *launch);
EXTERN void __kmpc_target_deinit(void);
EXTERN int8_t __kmpc_is_spmd_exec_mode(void);
EXTERN int32_t __kmpc_global_thread_num(const struct ident *loc);

// Blocks and lanes
EXTERN uint32_t __kmpc_get_hardware_thread_id_in_block(void);
EXTERN uint32_t __kmpc_get_hardware_num_threads_in_block(void);
EXTERN uint32_t __kmpc_get_hardware_num_blocks(void);
EXTERN uint32_t __kmpc_get_warp_size(void);
EXTERN uint64_t __kmpc_warp_active_thread_mask(void);
EXTERN void __kmpc_syncwarp(uint64_t lanes);
EXTERN void *__kmpc_get_dynamic_shared(void);

// Parallel regions. `body` takes two int32_t pointers and then the arguments. `wrapper` calls it
// for a worker, and is null in a kernel that clang itself made SPMD.
EXTERN void __kmpc_parallel_51(const struct ident *loc, int32_t gtid, int32_t condition,
                               int32_t thread_count, int32_t proc_bind, void *body, void *wrapper,
                               void **arguments, size_t argument_count);
EXTERN void __kmpc_parallel_60(const struct ident *loc, int32_t gtid, int32_t condition,
                               int32_t thread_count, int32_t proc_bind, void *body, void *wrapper,
                               void **arguments, size_t argument_count, int32_t strict);
EXTERN bool __kmpc_kernel_parallel(void **wrapper);
EXTERN void __kmpc_kernel_end_parallel(void);
EXTERN void __kmpc_get_shared_variables(void ***arguments);
EXTERN uint16_t __kmpc_parallel_level(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_push_proc_bind(const struct ident *loc, int32_t gtid, int32_t proc_bind);

// Loops. clang has renumbered the iterations from 0 in steps of 1, and both bounds are inclusive.
#define FOR_EACH_INDEX_TYPE(X)                                                                     \
  X(4, int32_t, int32_t) X(4u, uint32_t, int32_t) X(8, int64_t, int64_t) X(8u, uint64_t, int64_t)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define STATIC_INIT(name, index, step)                                                             \
  EXTERN void name(const struct ident *loc, int32_t gtid, int32_t schedule, int32_t *is_last,      \
                   index *lower, index *upper, step *stride, step increment, step chunk)
#define DISPATCH_INIT(suffix, index, step)                                                         \
  EXTERN void __kmpc_dispatch_init_##suffix(const struct ident *loc, int32_t gtid,                 \
                                            int32_t schedule, index lower, index upper,            \
                                            step increment, step chunk)
#define DISPATCH_NEXT(suffix, index, step)                                                         \
  EXTERN int32_t __kmpc_dispatch_next_##suffix(const struct ident *loc, int32_t gtid,              \
                                               int32_t *is_last, index *lower, index *upper,       \
                                               step *stride)
// NOLINTEND(bugprone-macro-parentheses)
#define DISPATCH_FINI(suffix)                                                                      \
  EXTERN void __kmpc_dispatch_fini_##suffix(const struct ident *loc, int32_t gtid)
#define DECLARE_LOOPS(suffix, index, step)                                                         \
  STATIC_INIT(__kmpc_for_static_init_##suffix, index, step);                                       \
  STATIC_INIT(__kmpc_distribute_static_init_##suffix, index, step);                                \
  DISPATCH_INIT(suffix, index, step);                                                              \
  DISPATCH_NEXT(suffix, index, step);                                                              \
  DISPATCH_FINI(suffix);
FOR_EACH_INDEX_TYPE(DECLARE_LOOPS)
EXTERN void __kmpc_for_static_fini(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_distribute_static_fini(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_dispatch_deinit(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_ordered(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_end_ordered(const struct ident *loc, int32_t gtid);

// One loop of a doacross nest, renumbered like any other.
struct doacross_dimension {
  int64_t first, count, step;
};
EXTERN void __kmpc_doacross_init(const struct ident *loc, int32_t gtid, int32_t depth,
                                 const struct doacross_dimension *dimensions);
EXTERN void __kmpc_doacross_wait(const struct ident *loc, int32_t gtid, const int64_t *iteration);
EXTERN void __kmpc_doacross_post(const struct ident *loc, int32_t gtid, const int64_t *iteration);
EXTERN void __kmpc_doacross_fini(const struct ident *loc, int32_t gtid);

// Synchronisation
EXTERN void __kmpc_barrier(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_barrier_simple_spmd(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_barrier_simple_generic(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_flush(const struct ident *loc);
EXTERN int32_t __kmpc_master(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_end_master(const struct ident *loc, int32_t gtid);
EXTERN int32_t __kmpc_masked(const struct ident *loc, int32_t gtid, int32_t filter);
EXTERN void __kmpc_end_masked(const struct ident *loc, int32_t gtid);
EXTERN int32_t __kmpc_single(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_end_single(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_copyprivate(const struct ident *loc, int32_t gtid, size_t list_size, void **list,
                               void (*copy)(void **to, void **from), int32_t is_source);
EXTERN void __kmpc_critical(const struct ident *loc, int32_t gtid, uint32_t *name);
EXTERN void __kmpc_critical_with_hint(const struct ident *loc, int32_t gtid, uint32_t *name,
                                      uint32_t hint);
EXTERN void __kmpc_end_critical(const struct ident *loc, int32_t gtid, uint32_t *name);
EXTERN int32_t __kmpc_cancel(const struct ident *loc, int32_t gtid, int32_t construct);
EXTERN int32_t __kmpc_cancellationpoint(const struct ident *loc, int32_t gtid, int32_t construct);
EXTERN int32_t __kmpc_cancel_barrier(const struct ident *loc, int32_t gtid);

// Reductions. `list` points to each of a thread's private copies, and `size` is at least the sum of
// their sizes. The thread to which 1 is returned combines its copies into the originals.
typedef void shuffle_function(void **list, int16_t lane, int16_t request, int16_t action);
typedef void record_function(void *buffer, int32_t record, void **list);
EXTERN int32_t __kmpc_shuffle_int32(int32_t value, int16_t request, int16_t width);
EXTERN int64_t __kmpc_shuffle_int64(int64_t value, int16_t request, int16_t width);
EXTERN int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const struct ident *loc, uint64_t size,
                                                      void **list, shuffle_function *shuffle,
                                                      void *copy_between_waves);
EXTERN int32_t __kmpc_nvptx_teams_reduce_nowait_v2(
    const struct ident *loc, void *buffer, uint32_t record_count, uint64_t size, void **list,
    shuffle_function *shuffle, void *copy_between_waves, record_function *copy_to_record,
    record_function *combine_into_record, record_function *copy_from_record,
    record_function *combine_from_record);
EXTERN void *__kmpc_reduction_get_fixed_buffer(void);

// Variables that other threads may see
EXTERN void *__kmpc_alloc_shared(size_t size);
EXTERN void __kmpc_free_shared(void *pointer, size_t size);

// Allocators
struct trait;
EXTERN void *__kmpc_alloc(int32_t gtid, size_t size, void *handle);
EXTERN void *__kmpc_aligned_alloc(int32_t gtid, size_t alignment, size_t size, void *handle);
EXTERN void __kmpc_free(int32_t gtid, void *block, void *handle);
EXTERN void *__kmpc_init_allocator(int32_t gtid, void *space, int32_t count,
                                   const struct trait *traits);
EXTERN void __kmpc_destroy_allocator(int32_t gtid, void *handle);

// Tasks. clang never passes the second list of dependences.
struct reduction_item;
typedef void copy_privates(struct clang_task *to, struct clang_task *from, int32_t is_last);
EXTERN struct clang_task *__kmpc_omp_task_alloc(const struct ident *loc, int32_t gtid,
                                                int32_t flags, size_t size, size_t shareds_size,
                                                task_function *routine);
EXTERN int32_t __kmpc_omp_task(const struct ident *loc, int32_t gtid, struct clang_task *clang);
EXTERN int32_t __kmpc_omp_task_with_deps(const struct ident *loc, int32_t gtid,
                                         struct clang_task *clang, int32_t count,
                                         const struct dependence *items, int32_t second_count,
                                         const struct dependence *second);
EXTERN void __kmpc_omp_task_begin_if0(const struct ident *loc, int32_t gtid,
                                      struct clang_task *clang);
EXTERN void __kmpc_omp_task_complete_if0(const struct ident *loc, int32_t gtid,
                                         struct clang_task *clang);
EXTERN int32_t __kmpc_omp_reg_task_with_affinity(const struct ident *loc, int32_t gtid,
                                                 struct clang_task *clang, int32_t count,
                                                 const void *items);
EXTERN void *__kmpc_task_allow_completion_event(const struct ident *loc, int32_t gtid,
                                                struct clang_task *clang);
EXTERN int32_t __kmpc_omp_taskwait(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_omp_taskwait_deps_51(const struct ident *loc, int32_t gtid, int32_t count,
                                        const struct dependence *items, int32_t second_count,
                                        const struct dependence *second, int32_t nowait);
EXTERN int32_t __kmpc_omp_taskyield(const struct ident *loc, int32_t gtid, int32_t is_end);
EXTERN void __kmpc_taskloop(const struct ident *loc, int32_t gtid, struct clang_task *clang,
                            int32_t may_defer, const uint64_t *first, const uint64_t *last,
                            int64_t step, int32_t has_no_group, int32_t clause, uint64_t value,
                            copy_privates *copy);
EXTERN void __kmpc_taskloop_5(const struct ident *loc, int32_t gtid, struct clang_task *clang,
                              int32_t may_defer, const uint64_t *first, const uint64_t *last,
                              int64_t step, int32_t has_no_group, int32_t clause, uint64_t value,
                              int32_t is_strict, copy_privates *copy);
EXTERN void __kmpc_taskgroup(const struct ident *loc, int32_t gtid);
EXTERN void __kmpc_end_taskgroup(const struct ident *loc, int32_t gtid);
EXTERN void *__kmpc_taskred_init(int32_t gtid, int32_t count, const struct reduction_item *items);
EXTERN void *__kmpc_taskred_modifier_init(const struct ident *loc, int32_t gtid,
                                          int32_t is_worksharing, int32_t count,
                                          const struct reduction_item *items);
EXTERN void __kmpc_task_reduction_modifier_fini(const struct ident *loc, int32_t gtid,
                                                int32_t is_worksharing);
EXTERN void *__kmpc_task_reduction_get_th_data(int32_t gtid, void *taskgroup, void *item);

// Output
EXTERN int __llvm_omp_vprintf(const char *format, const void *packed, uint32_t size);
EXTERN void __kmpc_error(const struct ident *loc, int32_t severity, const char *message);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parallel regions. Only the outermost can have more than one thread.
#include "regions/parallel.h"

#include "regions/outlined.h"
#include "sync/barrier.h"
#include "tasks/scheduler.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"
#include "worksharing/dispatch.h"
#include "worksharing/static_loop.h"

struct request {
  bool condition;
  int32_t thread_count; // -1 without a num_threads clause
  bool strict;
};

// The main thread's message to the workers. It is volatile because OpenMPOpt deletes stores that
// nothing reads before it adds the state machine that reads them.
static void *volatile SHARED posted_wrapper;
static volatile SHARED uint32_t posted_size;

static void **SHARED posted_arguments;
static SHARED struct {
  void *values[32];
} argument_area;
KEEP_LDS(posted_arguments);
KEEP_LDS(argument_area);

enum kind {
  NESTED,
  GENERIC,
  SPMD,
  // No thread needs to wait for the others afterwards: a teams reduction has a barrier of its own.
  WHOLE_KERNEL,
};

INLINE enum kind kind_of_region(const void *wrapper) {
  if (__ompwave_may_nest && __ompwave_parallel_level)
    return NESTED;
  return !wrapper ? WHOLE_KERNEL : is_spmd() ? SPMD : GENERIC;
}

INLINE void check_size(struct request request, uint32_t size) {
  if (request.strict && request.condition && size != (uint32_t)request.thread_count)
    __ompwave_stop("a parallel region cannot have the threads that num_threads(strict:) asks for");
}

// UINT32_MAX for as many as there are.
INLINE uint32_t wanted_size(struct request request, struct icvs icvs) {
  if (!request.condition || icvs.serial)
    return 1;
  if (request.thread_count > 0)
    return (uint32_t)request.thread_count;
  return icvs.thread_count ? (uint32_t)icvs.thread_count : UINT32_MAX;
}

INLINE void open_region(uint32_t slots) {
  __ompwave_parallel_level = count_slots(slots) > 1 ? 1 | OMP_ACTIVE_PARALLEL_LEVEL : 1;
  __ompwave_outermost_slots = slots;
}

INLINE void close_region(void) {
  __ompwave_parallel_level = 0;
  __ompwave_outermost_slots = 1;
  __ompwave_reset_barrier();
  __ompwave_reset_dispatch();
}

// Every thread of an SPMD block calls it. The sequential part of such a kernel changes no ICV.
INLINE uint32_t open_spmd_region(struct request request, enum kind kind) {
  uint32_t wanted = wanted_size(request, (struct icvs){0});
  uint32_t slots = wanted < __ompwave_largest_block && wanted < slot_count() ? wanted : ALL_SLOTS;
  check_size(request, count_slots(slots));
  // A slower thread may still be asking for the level. Before a kernel's only region that can
  // happen just in kind_of_region and in the clauses.
  if (kind == SPMD || __ompwave_may_nest || !__builtin_constant_p(wanted))
    __kmpc_impl_lds_barrier();
  open_region(slots);
  return slots;
}

INLINE bool takes_part(uint32_t slots) { return slots == ALL_SLOTS || thread_slot() < slots; }

INLINE void close_spmd_region(void) {
  __kmpc_impl_lds_barrier();
  close_region();
  __kmpc_impl_aligned_barrier();
}

INLINE uint32_t open_generic_region(struct request request, struct task **encountering) {
  uint32_t size = MIN(wanted_size(request, __ompwave_icvs()), thread_limit());
  check_size(request, size);
  *encountering = __ompwave_pass_on_icvs();
  open_region(size);
  return size;
}

INLINE void run_on_workers(struct outlined body, void *wrapper, uint32_t size) {
  ASSERT(is_main_thread() && size <= worker_count());
  size_t bytes = body.argument_count * sizeof(void *);
  bool fits = bytes <= sizeof argument_area;
  void **arguments = fits ? (void **)argument_area.values : __kmpc_alloc_shared(bytes);
  __builtin_memcpy(arguments, body.arguments, bytes);
  posted_arguments = arguments;
  posted_wrapper = wrapper;
  posted_size = size;
  __kmpc_barrier_simple_generic(NULL, 0);
  __kmpc_barrier_simple_generic(NULL, 0);
  if (!fits)
    __kmpc_free_shared(arguments, bytes);
}

// Runs the body once, or once for each of `chunks`. Each is a region that ends in a barrier, but a
// loop here, unlike clang's around the region, opens and closes it only once.
INLINE void run_here(struct outlined body, struct chunks *chunks, uint32_t slots, bool is_nested) {
  for (;;) {
    bool is_final = !chunks->size || __ompwave_next_chunk(chunks, body.arguments);
    call_outlined(body);
    if (is_nested)
      finish_tasks();
    else
      __ompwave_end_implicit_task();
    if (is_final)
      return;
    team_barrier(slots);
  }
}

// All kinds of region share one call of the body, since each would get a copy of it. Even at -O0
// this must be inlined, which leaves one of the calls in call_outlined.
EXTERN_ALWAYS_INLINE void __kmpc_parallel_60(const struct ident *loc, int32_t gtid,
                                             int32_t condition, int32_t thread_count,
                                             int32_t proc_bind, void *body, void *wrapper,
                                             void **arguments, size_t argument_count,
                                             int32_t strict) {
  struct request request = {condition, thread_count, strict};
  struct outlined outlined = {body, arguments, argument_count};
  enum kind kind = kind_of_region(wrapper);
  uint32_t slots = 1;
  bool ran_last = false;
  struct chunks chunks = {0};
  struct task nested, *encountering = NULL;

  if (kind == NESTED) {
    check_size(request, 1);
    __ompwave_enter_nested_region(&nested);
  } else if (kind == GENERIC) {
    slots = open_generic_region(request, &encountering);
  } else {
    slots = open_spmd_region(request, kind);
    if (__ompwave_is_one_region)
      __ompwave_ran_last = (PRIVATE bool *)&ran_last;
    if (kind == WHOLE_KERNEL)
      chunks = __ompwave_take_chunks(arguments);
    else
      __kmpc_impl_aligned_barrier();
  }

  if (kind == GENERIC && slots > 1)
    run_on_workers(outlined, wrapper, slots);
  else if (kind == GENERIC || kind == NESTED || (takes_part(slots) && !chunks.are_none))
    run_here(outlined, &chunks, slots, kind == NESTED);

  if (kind == NESTED) {
    __ompwave_leave_task(&nested);
  } else if (kind == GENERIC) {
    close_region();
    __ompwave_resume_task(encountering);
  } else if (kind == SPMD) {
    close_spmd_region();
  } else {
    __ompwave_end_chunks(&chunks, ran_last);
  }
}

EXTERN_ALWAYS_INLINE void __kmpc_parallel_51(const struct ident *loc, int32_t gtid,
                                             int32_t condition, int32_t thread_count,
                                             int32_t proc_bind, void *body, void *wrapper,
                                             void **arguments, size_t argument_count) {
  __kmpc_parallel_60(loc, gtid, condition, thread_count, proc_bind, body, wrapper, arguments,
                     argument_count, false);
}

// The region of a flat loop, whose body the passes have put into the kernel. The link drops the
// calls that begin and end it if nothing reads what they write.
EXTERN_INLINE uint32_t __ompwave_flat_team_size(int32_t condition, int32_t thread_count) {
  struct request request = {condition, thread_count, false};
  return MIN(wanted_size(request, (struct icvs){0}), slot_count());
}

EXTERN_INLINE void __ompwave_check_strict_size(int32_t condition, int32_t thread_count,
                                               uint32_t size) {
  check_size((struct request){condition, thread_count, true}, size);
}

EXTERN_INLINE void __ompwave_begin_flat_region(uint32_t size, int32_t is_whole_block) {
  __ompwave_may_nest = true; // OpenMPOpt takes a region inside this one for the outermost
  open_region(is_whole_block || size == slot_count() ? ALL_SLOTS : size);
  __kmpc_impl_lds_barrier();
}

EXTERN_INLINE void __ompwave_end_flat_region(void) { __ompwave_end_implicit_task(); }

EXTERN_OPAQUE bool __kmpc_kernel_parallel(void **wrapper) {
  *wrapper = posted_wrapper;
  return *wrapper && thread_slot() < posted_size;
}

EXTERN_OPAQUE void __kmpc_kernel_end_parallel(void) {
  __ompwave_end_implicit_task();
  __ompwave_forget_loops();
}

EXTERN void __kmpc_get_shared_variables(void ***arguments) { *arguments = posted_arguments; }

DEVICE void __ompwave_dismiss_workers(void) {
  posted_wrapper = NULL;
  __kmpc_barrier_simple_generic(NULL, 0);
}

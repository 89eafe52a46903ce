// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops whose iterations are shared out by arithmetic alone: static schedules and distribute.
#include "worksharing/static_loop.h"

#include "core/team.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"
#include "workarounds/loop_stepping.h"

struct loop {
  struct range all;
  uint64_t chunk; // 0 for one part each
  bool is_wide;   // its index has 64 bits
  bool is_empty;
  bool is_across_grid;
};

// What clang's code gets: it runs `range`, moves both bounds by `stride`, and goes on while the
// lower is inside the loop.
struct share {
  struct range range;
  uint64_t stride;
  bool has_last;
};

// In a kernel that clang made SPMD, a distribute loop holds nothing but a parallel region. Such a
// loop goes round once, and the region runs all of the team's chunks.
static SHARED uint64_t chunk_size; // 0 until such a loop has begun
#define ONE_PART UINT64_MAX

// There every thread has its own copy of a lastprivate variable of the team, and of the flag that
// says to copy it out. Only the thread that ran the last iteration may keep the flag. It is on the
// stack, at the same address for all threads.
static int32_t *SHARED last_flag;
KEEP_LDS(last_flag);

DEVICE PRIVATE bool *SHARED __ompwave_ran_last;
KEEP_LDS(__ompwave_ran_last);

DEVICE_INLINE void __ompwave_reset_distribute(void) { chunk_size = 0; }

// The stride never leads beyond the first index after the loop, which the index type can hold.
INLINE struct share share_of(struct loop loop, uint32_t index, uint32_t count) {
  struct range all = loop.all;
  uint64_t chunk = loop.chunk;
  if (loop.is_empty)
    return (struct share){all, 1, false};
  struct share share;
  bool any = chunk ? nth_chunk(all, index, chunk, &share.range)
                   : even_part(all, index, count, &share.range);
  if (!any)
    return (struct share){{all.last + 1, all.last}, 1, false};
  share.stride = all.last - share.range.first + 1;
  share.has_last = share.range.last == all.last;
  if (chunk) {
    share.stride = MIN(share.stride, saturating_product(chunk, count));
    share.has_last = (all.last - all.first) / chunk % count == index;
  }
  return share;
}

// The same for chunks of one iteration, where no index comes near the limit of its type.
INLINE struct share cyclic_share(struct loop loop, uint32_t index, uint32_t count) {
  uint64_t first = loop.all.first + index;
  bool has_last = !loop.is_empty && (loop.all.last - loop.all.first) % count == index;
  return (struct share){{first, first}, count, has_last};
}

INLINE uint64_t chunk_of(int32_t schedule, int64_t chunk) {
  int32_t kind = schedule & SCHEDULE_KIND_MASK;
  require_known_schedule(kind,
                         kind == SCHEDULE_STATIC_CHUNKED || kind == SCHEDULE_STATIC ||
                             kind == SCHEDULE_STATIC_FOR_SIMD ||
                             (kind >= SCHEDULE_DISTRIBUTE_CHUNKED && kind <= SCHEDULE_ACROSS_GRID));
  if (kind == SCHEDULE_STATIC || kind == SCHEDULE_DISTRIBUTE)
    return 0;
  return chunk > 0 ? (uint64_t)chunk : 1;
}

INLINE struct share share_of_thread(struct loop loop, int32_t *is_last) {
  struct team team = current_team();
  if (loop.is_across_grid)
    return share_of(loop, team_id() * team.size + team.thread, team_count() * team.size);
  struct share share = loop.chunk == 1 && loop.is_wide ? cyclic_share(loop, team.thread, team.size)
                                                       : share_of(loop, team.thread, team.size);
  __ompwave_note_last_iteration(share.has_last);
  return share;
}

INLINE struct share share_of_team(struct loop loop, int32_t *is_last) {
  struct share share = share_of(loop, team_id(), team_count());
  if (!__ompwave_is_one_region)
    return share;
  chunk_size = loop.chunk ? loop.chunk : ONE_PART;
  last_flag = is_last;
  // Given the whole range, the optimiser can tell that clang's loop goes round once, and drops it.
  return loop.chunk ? (struct share){loop.all, loop.all.last + 1, share.has_last} : share;
}

DEVICE_INLINE struct chunks __ompwave_take_chunks(void **arguments) {
  if (!chunk_size)
    return (struct chunks){0};
  struct range left;
  __builtin_memcpy(&left, arguments, sizeof left);
  uint64_t skipped = chunk_size == ONE_PART ? 0 : saturating_product(team_id(), chunk_size);
  return (struct chunks){
      .size = chunk_size,
      .left = {left.first + skipped, left.last},
      .are_none = skipped > left.last - left.first,
  };
}

DEVICE_INLINE bool __ompwave_next_chunk(struct chunks *chunks, void **arguments) {
  uint64_t span = chunks->left.last - chunks->left.first;
  uint64_t stride = saturating_product(chunks->size, team_count());
  struct range chunk = {chunks->left.first, chunks->left.first + MIN(span, chunks->size - 1)};
  __builtin_memcpy(arguments, &chunk, sizeof chunk);
  chunks->left.first = hide_even_spacing(chunks->left.first + stride);
  return span < stride;
}

DEVICE_INLINE void __ompwave_note_last_iteration(bool is_last) {
  if (__ompwave_is_one_region && !in_nested_region())
    *__ompwave_ran_last = is_last;
}

DEVICE_INLINE void __ompwave_end_chunks(const struct chunks *chunks, bool ran_last) {
  if (chunks->size)
    *last_flag &= ran_last;
}

#define DEFINE_STATIC_INIT(name, share_function, index, step)                                      \
  inline STATIC_INIT(name, index, step) {                                                          \
    __builtin_assume(*lower >= 0);                                                                 \
    struct loop loop = {{(uint64_t)(*lower), (uint64_t)(*upper)},                                  \
                        chunk_of(schedule, chunk),                                                 \
                        sizeof(index) == 8,                                                        \
                        *upper < *lower,                                                           \
                        (schedule & SCHEDULE_KIND_MASK) == SCHEDULE_ACROSS_GRID};                  \
    struct share share = share_function(loop, is_last);                                            \
    *lower = (index)share.range.first;                                                             \
    *upper = (index)share.range.last;                                                              \
    *stride = (step)share.stride;                                                                  \
    *is_last = share.has_last;                                                                     \
  }
#define DEFINE_STATIC_LOOPS(suffix, index, step)                                                   \
  DEFINE_STATIC_INIT(__kmpc_for_static_init_##suffix, share_of_thread, index, step)                \
  DEFINE_STATIC_INIT(__kmpc_distribute_static_init_##suffix, share_of_team, index, step)
FOR_EACH_INDEX_TYPE(DEFINE_STATIC_LOOPS)

// A static loop leaves nothing to undo.
EXTERN void __kmpc_for_static_fini(const struct ident *loc, int32_t gtid) {}
EXTERN void __kmpc_distribute_static_fini(const struct ident *loc, int32_t gtid) {}

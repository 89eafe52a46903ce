// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions inside a team.
//
// Only clang's shuffle function knows a reduction's types and operators. It passes each piece of a
// thread's values through __kmpc_shuffle_int32 or _int64, along with a request that it does not
// look into, and then combines what came back with them. So the request decides where the other
// operand comes from: another lane, another wave, or the thread's running total. clang's own
// function for crossing waves, with two barriers for every four bytes, is not used.
#include "worksharing/reduction.h"

#include "core/bits.h"
#include "sync/barrier.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"
#include "worksharing/static_loop.h"

// What the shuffle function does with the values that came back. REPLACE holds for a lane number
// that is not below the request.
enum action { COMBINE = 0, REPLACE = 1, IGNORE = 3 };
enum { HIGHEST_LANE = -1 };

// A request is a source and a distance, and always a constant, so that inlining leaves one case. A
// plain distance asks for the lane that far above among the active lanes.
enum source { FROM_ACTIVE_LANE, FROM_LANE, FROM_WAVE, FROM_TOTAL, INTO_TOTAL };
enum { SOURCE_SHIFT = 8, AMONG_BLOCK = 1 << 12 }; // not among the outermost team

enum { POSTED_WAVES = 16 };
static SHARED struct {
  uint64_t of_wave[POSTED_WAVES];
} posted;
KEEP_LDS(posted);
DEVICE SHARED uint32_t __ompwave_reduced_size;

INLINE __kmpc_impl_lanemask_t lanes_of(uint32_t slots) {
  return slots == ALL_SLOTS ? __kmpc_impl_all_lanes : bits_below(slots - wave_id() * WARPSIZE);
}

INLINE void barrier_for(bool among_block) {
  if (among_block || uses_hardware_barrier(__ompwave_outermost_slots))
    __kmpc_impl_lds_barrier();
  else
    team_barrier(__ompwave_outermost_slots);
}

// Slot n gets the value of the first lane of wave n + distance. A block with more waves than
// `posted` has room for takes two rounds.
INLINE uint64_t from_wave(uint64_t value, uint32_t distance, bool among_block) {
  uint32_t source = thread_slot() + distance;
  bool is_large = DS_Max_Warp_Number > POSTED_WAVES &&
                  __ompwave_largest_block > POSTED_WAVES * WARPSIZE && wave_count() > POSTED_WAVES;
  uint64_t found = 0;
#pragma nounroll
  for (uint32_t round = 0; round <= is_large; round++) {
    barrier_for(among_block); // the previous piece has been read
    if (thread_slot() % slots_in_wave() == 0 && wave_id() / POSTED_WAVES == round)
      posted.of_wave[wave_id() % POSTED_WAVES] = value;
    barrier_for(among_block);
    if (source / POSTED_WAVES >= round)
      found = posted.of_wave[source % POSTED_WAVES];
  }
  return found;
}

INLINE uint32_t through_total(uint32_t value, enum source source) {
  PRIVATE struct chunk_frame *frame = __ompwave_chunk_frame;
  PRIVATE uint32_t *word = &frame->total[frame->total_cursor++ % RUNNING_TOTAL_WORDS];
  if (source == INTO_TOTAL)
    *word = value;
  return *word;
}

INLINE uint32_t fetch_word(uint32_t value, enum source source, uint32_t distance,
                           bool among_block) {
  if (source == FROM_TOTAL || source == INTO_TOTAL)
    return through_total(value, source);
  __kmpc_impl_lanemask_t lanes =
      source == FROM_ACTIVE_LANE ? __kmpc_impl_active_lanes()
                                 : lanes_of(among_block ? ALL_SLOTS : __ompwave_outermost_slots);
  return __kmpc_impl_shuffle_down(lanes, value, distance);
}

INLINE uint64_t fetch_piece(uint64_t value, bool is_wide, uint16_t request) {
  enum source source = request % AMONG_BLOCK >> SOURCE_SHIFT;
  uint32_t distance = request % (1 << SOURCE_SHIFT);
  bool among_block = request & AMONG_BLOCK;
  if (source == FROM_WAVE)
    return from_wave(value, distance, among_block);
  // Unlike shifts, a vector's halves cost no instructions.
  typedef uint32_t halves __attribute__((ext_vector_type(2)));
  halves words = __builtin_bit_cast(halves, value);
  words.x = fetch_word(words.x, source, distance, among_block);
  if (is_wide)
    words.y = fetch_word(words.y, source, distance, among_block);
  return __builtin_bit_cast(uint64_t, words);
}

EXTERN_INLINE int32_t __kmpc_shuffle_int32(int32_t value, int16_t request, int16_t width) {
  return (int32_t)fetch_piece((uint32_t)value, false, (uint16_t)request);
}

EXTERN_INLINE int64_t __kmpc_shuffle_int64(int64_t value, int16_t request, int16_t width) {
  return (int64_t)fetch_piece((uint64_t)value, true, (uint16_t)request);
}

struct values {
  void **list;
  shuffle_function *shuffle;
  bool among_block;
};

INLINE void fetch(struct values values, enum source source, uint32_t distance, enum action action) {
  uint32_t request = values.among_block * AMONG_BLOCK | source << SOURCE_SHIFT | distance;
  values.shuffle(values.list, HIGHEST_LANE, (int16_t)request, (int16_t)action);
}

// An operator may trap on junk, so it sees only the values of the first `count` slots.
INLINE void step_of_tree(struct values values, uint32_t distance, uint32_t count) {
  if (distance < WARPSIZE && distance < count)
    fetch(values, thread_per_wave() ? FROM_WAVE : FROM_LANE, distance,
          thread_slot() < count - distance ? COMBINE : IGNORE);
}

// Each wave combines its lanes, and then the first wave combines what the waves found. With one
// thread on each wave, there are few enough slots for the first round to combine them all.
DEVICE_INLINE void __ompwave_combine_slots(void **list, shuffle_function *shuffle, uint32_t count,
                                           bool among_block) {
  struct values values = {list, shuffle, among_block};
#pragma nounroll
  for (;;) {
    step_of_tree(values, 32, count);
    step_of_tree(values, 16, count);
    step_of_tree(values, 8, count);
    step_of_tree(values, 4, count);
    step_of_tree(values, 2, count);
    step_of_tree(values, 1, count);
    if (count <= WARPSIZE)
      return;
    count = (count + WARPSIZE - 1) / WARPSIZE;
    fetch(values, FROM_WAVE, 0, thread_slot() < count ? REPLACE : IGNORE);
    if (wave_id() > 0)
      return;
  }
}

// True if the values have gone into the running total. Otherwise the total has gone into them.
INLINE bool defer_to_running_total(struct values values, uint64_t size) {
  if (!__ompwave_is_one_region || size > RUNNING_TOTAL_WORDS * sizeof(uint32_t))
    return false;
  PRIVATE struct chunk_frame *frame = __ompwave_chunk_frame;
  frame->total_cursor = 0;
  if (frame->has_total)
    fetch(values, FROM_TOTAL, 0, COMBINE);
  if (frame->is_final)
    return false;
  frame->total_cursor = 0;
  fetch(values, INTO_TOTAL, 0, IGNORE);
  frame->has_total =
      frame->total_cursor <= RUNNING_TOTAL_WORDS; // a narrow piece takes a whole word
  return frame->has_total;
}

EXTERN_INLINE int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const struct ident *loc, uint64_t size,
                                                             void **list, shuffle_function *shuffle,
                                                             void *copy_between_waves) {
  if (in_nested_region())
    return true;
  if (defer_to_running_total((struct values){list, shuffle, false}, size))
    return false;
  struct team team = current_team();
  __ompwave_reduced_size = (uint32_t)size;
  __ompwave_combine_slots(list, shuffle, team.size, false);
  return team.thread == 0;
}

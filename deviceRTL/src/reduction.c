// Reductions inside a team.
//
// Only clang's shuffle function knows a reduction's types and operators. It passes each piece of a
// thread's values through __kmpc_shuffle_int32 or _int64, along with a request that it does not
// look into, and then combines what came back with them. So the request decides where the other
// operand comes from: another lane, another wave, or the thread's running total. clang's own
// function for crossing waves, with two barriers for every four bytes, is not used.
#include "reduction.h"

#include "barrier.h"
#include "bits.h"
#include "kept_lds.h"

// What the shuffle function does with the values that came back. REPLACE holds for a lane number
// that is not below the request.
enum action { COMBINE = 0, REPLACE = 1, IGNORE = 3 };
enum { HIGHEST_LANE = -1 };

// A request is a source, a number of lanes and a distance. A plain distance asks for the lane that
// far above among the active lanes.
enum source { FROM_LANE, FROM_WAVE_OF_TEAM, FROM_WAVE_OF_BLOCK, FROM_TOTAL, INTO_TOTAL };
enum { LANES_SHIFT = 6, SOURCE_SHIFT = 13 };

static SHARED struct {
  uint64_t of_wave[DS_Max_Warp_Number];
} posted;
static struct running_total *SHARED running_total;
static SHARED bool has_running_total;
DEVICE SHARED uint32_t __ompwave_reduced_size;
KEEP_LDS(posted);
KEEP_LDS(running_total);

DEVICE_INLINE void __ompwave_reset_reductions(void) {
  has_running_total = false;
  __ompwave_reduced_size = 0;
}

DEVICE_INLINE void __ompwave_keep_total_in(struct running_total *total) {
  running_total = total;
  has_running_total = true;
}

INLINE uint32_t from_lane(uint32_t value, uint32_t lanes, uint32_t distance) {
  return __kmpc_impl_shuffle_down(lanes ? bits_below(lanes) : __kmpc_impl_active_lanes(), value,
                                  distance);
}

INLINE void barrier_for(enum source source) {
  if (source == FROM_WAVE_OF_BLOCK)
    __kmpc_impl_barrier();
  else
    team_barrier(__ompwave_outermost_shape);
}

// Lane n gets the value of the first lane of the wave that is n + distance above its own.
INLINE uint64_t from_wave(uint64_t value, enum source source, uint32_t distance) {
  barrier_for(source); // the previous piece has been read
  if (lane_id() == 0)
    posted.of_wave[wave_id()] = value;
  barrier_for(source);
  return posted.of_wave[(wave_id() + lane_id() + distance) % DS_Max_Warp_Number];
}

INLINE uint32_t through_total(uint32_t value, enum source source) {
  uint32_t *word = &running_total->words[running_total->cursor++ % RUNNING_TOTAL_WORDS];
  if (source == INTO_TOTAL)
    *word = value;
  return *word;
}

INLINE uint64_t serve(uint64_t value, bool is_wide, uint16_t request) {
  enum source source = request >> SOURCE_SHIFT;
  uint32_t lanes = request % (1 << SOURCE_SHIFT) >> LANES_SHIFT;
  uint32_t distance = request % (1 << LANES_SHIFT);
  if (source == FROM_WAVE_OF_TEAM || source == FROM_WAVE_OF_BLOCK)
    return from_wave(value, source, distance);
  uint32_t halves[2] = {(uint32_t)value, (uint32_t)(value >> 32)};
#pragma unroll
  for (int i = 0; i <= is_wide; i++)
    halves[i] = source == FROM_LANE ? from_lane(halves[i], lanes, distance)
                                    : through_total(halves[i], source);
  return (uint64_t)halves[1] << 32 | halves[0];
}

EXTERN_INLINE int32_t __kmpc_shuffle_int32(int32_t value, int16_t request, int16_t width) {
  return (int32_t)serve((uint32_t)value, false, (uint16_t)request);
}

EXTERN_INLINE int64_t __kmpc_shuffle_int64(int64_t value, int16_t request, int16_t width) {
  return (int64_t)serve((uint64_t)value, true, (uint16_t)request);
}

struct values {
  void **list;
  shuffle_function *shuffle;
};

INLINE void fetch(struct values values, enum source source, uint32_t lanes, uint32_t distance,
                  enum action action) {
  __builtin_assume(lanes <= WARPSIZE && distance < WARPSIZE);
  uint32_t request = source << SOURCE_SHIFT | lanes << LANES_SHIFT | distance;
  [[clang::always_inline]] values.shuffle(values.list, HIGHEST_LANE, (int16_t)request,
                                          (int16_t)action);
}

// An operator may have side effects or trap on junk, so it sees only values that count.
INLINE enum action step_of_tree(uint32_t index, uint32_t distance, uint32_t count) {
  return index < MIN(distance, count - distance) ? COMBINE : IGNORE;
}

INLINE uint32_t widest_step(uint32_t count) { return count > 1 ? 1U << last_bit(count - 1) : 0; }

// The first `count` lanes of a wave call it.
INLINE void combine_lanes(struct values values, uint32_t count) {
  __builtin_assume(count > 0);
  for (uint32_t distance = widest_step(count); distance > 0; distance /= 2)
    fetch(values, FROM_LANE, count, distance, step_of_tree(lane_id(), distance, count));
}

DEVICE_INLINE void __ompwave_combine_slots(void **list, shuffle_function *shuffle, uint32_t count,
                                           bool whole_block) {
  struct values values = {list, shuffle};
  enum source waves_source = whole_block ? FROM_WAVE_OF_BLOCK : FROM_WAVE_OF_TEAM;
  if (thread_per_wave()) {
    for (uint32_t distance = widest_step(count); distance > 0; distance /= 2)
      fetch(values, waves_source, 0, distance, step_of_tree(wave_id(), distance, count));
    return;
  }
  if (thread_slot() < count)
    combine_lanes(values, MIN(count - wave_id() * WARPSIZE, (uint32_t)WARPSIZE));
  if (count <= WARPSIZE)
    return;
  uint32_t waves = (count + WARPSIZE - 1) / WARPSIZE;
  fetch(values, waves_source, 0, 0, thread_slot() < waves ? REPLACE : IGNORE);
  if (thread_slot() < waves)
    combine_lanes(values, waves);
}

// True if the values have gone into the running total. Otherwise the total has gone into them.
INLINE bool put_off(struct values values, uint64_t size) {
  if (!has_running_total || size > RUNNING_TOTAL_WORDS * sizeof(uint32_t))
    return false;
  struct running_total *total = running_total;
  total->cursor = 0;
  if (total->is_started)
    fetch(values, FROM_TOTAL, 0, 0, COMBINE);
  if (total->is_final)
    return false;
  total->cursor = 0;
  fetch(values, INTO_TOTAL, 0, 0, IGNORE);
  total->is_started = total->cursor <= RUNNING_TOTAL_WORDS; // a narrow piece takes a whole word
  return total->is_started;
}

EXTERN_INLINE int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const struct ident *loc, uint64_t size,
                                                             void **list, shuffle_function *shuffle,
                                                             void *copy_between_waves) {
  if (in_nested_region())
    return true;
  if (put_off((struct values){list, shuffle}, size))
    return false;
  struct team team = current_team();
  __ompwave_reduced_size = (uint32_t)size;
  __ompwave_combine_slots(list, shuffle, team.size, false);
  return team.thread == 0;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions inside a team.
//
// Only clang's shuffle function knows a reduction's types and operators. It passes each piece of a
// thread's values through __kmpc_shuffle_int32 or _int64, along with a request that it does not
// look into, and then combines what came back with them. So the request decides where the other
// operand comes from: another lane or another wave. clang's own function for crossing waves, with
// two barriers for every four bytes, is not used.
//
// What comes back is a copy of the bits of an object that may own memory. So no thread changes or
// destroys its object while another reads it, and no object's bits are replaced.
#include "worksharing/reduction.h"

#include "core/bits.h"
#include "sync/barrier.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"

// What the shuffle function does with the values that came back.
enum action { COMBINE = 0, IGNORE = 3 };

// A request is a source and a distance. The source is always a constant, so that inlining leaves
// one case. A plain distance asks for the lane that far above among the active lanes.
enum source { FROM_ACTIVE_LANE, FROM_LANE, FROM_WAVE };
enum { SOURCE_SHIFT = 8, AMONG_BLOCK = 1 << 12 }; // not among the outermost team

static SHARED struct {
  uint64_t of_wave[DS_Max_Warp_Number / 2];
} posted;
KEEP_LDS(posted);

INLINE __kmpc_impl_lanemask_t lanes_among(bool among_block) {
  uint32_t slots = among_block ? ALL_SLOTS : __ompwave_outermost_slots;
  return slots == ALL_SLOTS ? __kmpc_impl_all_lanes : bits_below(slots - wave_id() * WARPSIZE);
}

INLINE void barrier_among(bool among_block) {
  if (among_block)
    __kmpc_impl_aligned_barrier();
  else
    team_barrier(__ompwave_outermost_slots);
}

// Each wave below `distance`, a power of two, gets the value of the first lane of the wave that far
// above it.
INLINE uint64_t from_wave(uint64_t value, uint32_t distance, bool among_block) {
  LDS uint64_t *place = &posted.of_wave[wave_id() & (distance - 1)];
  barrier_among(among_block); // the previous piece has been read
  if (lane_id() == 0 && wave_id() - distance < distance)
    *place = value;
  barrier_among(among_block);
  return *place;
}

INLINE uint64_t fetch_piece(uint64_t value, bool is_wide, uint16_t request) {
  enum source source = request % AMONG_BLOCK >> SOURCE_SHIFT;
  uint32_t distance = request % (1 << SOURCE_SHIFT);
  bool among_block = request & AMONG_BLOCK;
  if (source == FROM_WAVE)
    return from_wave(value, distance, among_block);
  __kmpc_impl_lanemask_t lanes =
      source == FROM_ACTIVE_LANE ? __kmpc_impl_active_lanes() : lanes_among(among_block);
  // Unlike shifts, a vector's halves cost no instructions.
  typedef uint32_t halves __attribute__((ext_vector_type(2)));
  halves words = __builtin_bit_cast(halves, value);
  words.x = __kmpc_impl_shuffle_down(lanes, words.x, distance);
  if (is_wide)
    words.y = __kmpc_impl_shuffle_down(lanes, words.y, distance);
  return __builtin_bit_cast(uint64_t, words);
}

EXTERN_INLINE int32_t __kmpc_shuffle_int32(int32_t value, int16_t request, int16_t width) {
  return (int32_t)fetch_piece((uint32_t)value, false, (uint16_t)request);
}

EXTERN_INLINE int64_t __kmpc_shuffle_int64(int64_t value, int16_t request, int16_t width) {
  return (int64_t)fetch_piece((uint64_t)value, true, (uint16_t)request);
}

struct clang_values {
  void **list;
  shuffle_function *shuffle;
  bool among_block;
};

INLINE void fetch(struct clang_values values, enum source source, uint8_t distance, bool combines) {
  uint32_t request = values.among_block * AMONG_BLOCK | source << SOURCE_SHIFT | distance;
  values.shuffle(values.list, 0, (int16_t)request, combines ? COMBINE : IGNORE);
}

// An operator may trap on junk, so it sees only the values of the first `count` slots.
INLINE void step_in_wave(struct clang_values values, uint32_t distance, uint32_t count) {
  if (distance >= WARPSIZE || distance >= count)
    return;
  fetch(values, FROM_LANE, (uint8_t)distance,
        lane_id() < distance && thread_slot() < count - distance);
  __kmpc_impl_sync_lanes(lanes_among(values.among_block));
}

// Each wave combines its lanes in a tree, and then the waves' first lanes form another.
DEVICE_INLINE void __ompwave_combine_slots(void **list, shuffle_function *shuffle, uint32_t count,
                                           bool among_block) {
  struct clang_values values = {list, shuffle, among_block};
  if (!thread_per_wave()) {
    step_in_wave(values, 32, count);
    step_in_wave(values, 16, count);
    step_in_wave(values, 8, count);
    step_in_wave(values, 4, count);
    step_in_wave(values, 2, count);
    step_in_wave(values, 1, count);
  }
  if (count <= slots_in_wave())
    return;
  uint32_t last_wave = (count - 1) / slots_in_wave();
#pragma nounroll
  for (uint32_t distance = 1U << last_bit(last_wave); distance; distance /= 2)
    fetch(values, FROM_WAVE, (uint8_t)distance,
          lane_id() == 0 && wave_id() < distance && wave_id() + distance <= last_wave);
  barrier_among(among_block);
}

EXTERN_INLINE int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const struct ident *loc, uint64_t size,
                                                             void **list, shuffle_function *shuffle,
                                                             void *copy_between_waves) {
  if (in_nested_region())
    return true;
  struct team team = current_team();
  __ompwave_combine_slots(list, shuffle, team.size, false);
  return team.thread == 0;
}

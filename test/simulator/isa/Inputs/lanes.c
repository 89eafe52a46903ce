// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Cross-lane instructions. The host says which lane each one's value should come from.
// TIDY: -DWAVE=64 -DGENERATION=9
#include "case.h"

// WAVE is the wave size. The group's last wave is half empty at 64, and lanes whose first input is
// 1 modulo 4 sit out, so that sources may be inactive.
#define LANE (t.id % WAVE)
#define VALUE ((uint32_t)t.own->i[1])
#define OLD ((uint32_t)t.own->i[2])

static inline bool takes_part(thread t, unsigned lane) {
  unsigned id = t.id - LANE + lane;
  return lane < WAVE && id < GROUP_SIZE && t.group[id].i[0] % 4 != 1;
}

static inline uint32_t value_in(thread t, unsigned lane, uint32_t otherwise) {
  return takes_part(t, lane) ? (uint32_t)t.group[t.id - LANE + lane].i[1] : otherwise;
}

static inline uint64_t ballot(thread t, uint32_t bits) {
  uint64_t mask = 0;
  for (unsigned lane = 0; lane < WAVE; lane++)
    mask |= (uint64_t)(takes_part(t, lane) && (value_in(t, lane, 0) & bits) == bits) << lane;
  return mask;
}

// The lane `distance` away in this row of 16, or none.
static inline unsigned along_row(thread t, int distance) {
  return (LANE % 16) + distance < 16 ? LANE + distance : WAVE;
}

#ifdef __AMDGCN__
#define LANES(name, on_device, on_host)                                                            \
  CASE(name) { return takes_part(t, LANE) ? (on_device) : 0; }
#else
#define LANES(name, on_device, on_host)                                                            \
  CASE(name) { return takes_part(t, LANE) ? (on_host) : 0; }
#endif

#define DPP(control, rows, banks, zero_fills)                                                      \
  (uint32_t)__builtin_amdgcn_update_dpp(OLD, VALUE, control, rows, banks, zero_fills)
#define SWIZZLE(pattern) (uint32_t)__builtin_amdgcn_ds_swizzle(VALUE, pattern)

LANES(lane_number, __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0)), LANE)
LANES(vote, __builtin_amdgcn_ballot_w64(VALUE & 1), ballot(t, 1))
LANES(first_lane, (uint32_t)__builtin_amdgcn_readfirstlane(VALUE),
      value_in(t, __builtin_ctzll(ballot(t, 0)), 0))
LANES(last_lane,
      (uint32_t)__builtin_amdgcn_readlane(VALUE,
                                          63 - __builtin_clzll(__builtin_amdgcn_ballot_w64(true))),
      value_in(t, 63 - __builtin_clzll(ballot(t, 0)), 0))
LANES(backward_permute, (uint32_t)__builtin_amdgcn_ds_bpermute((LANE ^ (OLD % 32)) * 4, VALUE),
      value_in(t, LANE ^ (OLD % 32), 0))
LANES(forward_permute, (uint32_t)__builtin_amdgcn_ds_permute((LANE ^ 5) * 4, VALUE),
      value_in(t, LANE ^ 5, 0))

LANES(swizzle_quad, SWIZZLE(0x801b), value_in(t, LANE ^ 3, 0))
LANES(swizzle_swap, SWIZZLE(0x101f), value_in(t, LANE ^ 4, 0))
LANES(swizzle_reverse, SWIZZLE(0x3c1f), value_in(t, LANE ^ 15, 0))
LANES(swizzle_broadcast, SWIZZLE(0x0078), value_in(t, (LANE & ~7) | 3, 0))
LANES(swizzle_masks, SWIZZLE(0x205c), value_in(t, ((LANE & ~3) | 2) ^ 8, 0))

LANES(quad_permute, DPP(0x1b, 15, 15, false), value_in(t, LANE ^ 3, OLD))
LANES(row_left, DPP(0x103, 15, 15, true), value_in(t, along_row(t, 3), 0))
LANES(row_right, DPP(0x112, 15, 15, false), value_in(t, along_row(t, -2), OLD))
LANES(row_rotate, DPP(0x125, 15, 15, false), value_in(t, (LANE & ~15) | ((LANE - 5) & 15), OLD))
LANES(row_mirror, DPP(0x140, 15, 15, false), value_in(t, LANE ^ 15, OLD))
LANES(masked_half_mirror, DPP(0x141, 10, 6, false),
      LANE / 16 % 2 && 6 >> (LANE / 4 % 4) & 1 ? value_in(t, LANE ^ 7, OLD) : OLD)
LANES(folded_into_subtraction, OLD - DPP(0x111, 15, 15, true),
      OLD - value_in(t, along_row(t, -1), 0))

#if GENERATION == 9
LANES(wave_right, DPP(0x138, 15, 15, false), value_in(t, LANE - 1, OLD))
LANES(wave_rotate_left, DPP(0x134, 15, 15, false), value_in(t, (LANE + 1) % 64, OLD))
LANES(row_broadcast, DPP(0x142, 10, 15, false),
      LANE / 16 % 2 ? value_in(t, (LANE & ~15) - 1, OLD) : OLD)
LANES(half_broadcast, DPP(0x143, 12, 15, false), LANE >= 32 ? value_in(t, 31, OLD) : OLD)
#else
LANES(row_share, DPP(0x156, 15, 15, false), value_in(t, (LANE & ~15) | 6, OLD))
LANES(row_xor, DPP(0x169, 15, 15, false), value_in(t, LANE ^ 9, OLD))
LANES(any_of_eight, __builtin_amdgcn_mov_dpp8(VALUE, 001234567), value_in(t, LANE ^ 7, 0))
LANES(within_row, __builtin_amdgcn_permlane16(OLD, VALUE, 0x89abcdef, 0x01234567, false, false),
      value_in(t, LANE ^ 15, OLD))
LANES(across_rows, __builtin_amdgcn_permlanex16(OLD, VALUE, 0x76543210, 0xfedcba98, false, true),
      value_in(t, LANE ^ 16, 0))
#endif

// In assembly, since the compiler drops the builtin from a wave32.
#if GENERATION >= 11
static inline uint32_t swap_halves(uint32_t old, __attribute__((unused)) uint32_t value) {
#ifdef __AMDGCN__
  __asm__ volatile("v_permlane64_b32 %0, %1" : "+v"(old) : "v"(value));
#endif
  return old;
}

CASE(across_halves) {
  uint32_t got = swap_halves(OLD, VALUE);
#ifndef __AMDGCN__
  if (WAVE == 64 && t.id < 64)
    got = (uint32_t)t.group[t.id ^ 32].i[1];
#endif
  return t.id < 64 ? got : 0;
}
#endif

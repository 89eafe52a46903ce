// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops over a wave's lanes, shaped so that the host compiler vectorises them.
#ifndef SIMULATOR_ISA_LANES_H
#define SIMULATOR_ISA_LANES_H

#include "isa.h"

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
// A helper must be inlined to share its caller's instruction set.
#define INLINE static inline __attribute__((always_inline))

// Lanes are worked on in groups, from the first group with an active lane to the last.
enum { GROUP = 8, HALF_WAVE = 32 };

typedef struct {
  uint32_t begin, end;
} lane_span;

// NOLINTBEGIN(bugprone-macro-parentheses): the loops declare their first argument.

// The body may touch no lane but its own.
#define FOR_SPAN(lane, span)                                                                       \
  for (size_t group = (span).begin, end = (span).end; group < end; group += GROUP)                 \
  _Pragma("omp simd simdlen(8)") for (size_t lane = group; lane < group + GROUP; lane++)

#define FOR_ACTIVE(lane, lanes)                                                                    \
  for (uint64_t left = (lanes), lane = 0; left && (lane = first_lane(left), true); left &= left - 1)

// Where a lane costs next to nothing, whole halves of the wave are quicker: they need no loop.
#define FOR_HALVES(half, span)                                                                     \
  for (size_t half = (span).begin & HALF_WAVE; half < (span).end; half += HALF_WAVE)
#define FOR_HALF(i) _Pragma("omp simd simdlen(32)") for (size_t i = 0; i < HALF_WAVE; i++)

// NOLINTEND(bugprone-macro-parentheses)

// A value of up to 64 bits in every lane.
typedef struct {
  const uint32_t *low, *high;
} rows;

typedef struct {
  _Alignas(64) isa_vgpr low;
  isa_vgpr high;
} row_pair;

extern const isa_vgpr isa_zero_row, isa_lane_numbers;

INLINE uint64_t low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

INLINE int64_t sign_extend(uint64_t value, unsigned bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

INLINE uint64_t join(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }

INLINE unsigned first_lane(uint64_t lanes) { return __builtin_ctzll(lanes); }
INLINE unsigned last_lane(uint64_t lanes) { return 63 - __builtin_clzll(lanes); }

// `lanes` must not be empty.
INLINE lane_span span_of(uint64_t lanes) {
  return (lane_span){first_lane(lanes) & -GROUP, (last_lane(lanes) & -GROUP) + GROUP};
}

INLINE bool fills_span(uint64_t lanes, lane_span span) {
  return (unsigned)__builtin_popcountll(lanes) == span.end - span.begin;
}

// All ones if lane `half + i` is among `lanes`, else zero.
INLINE uint32_t if_active(uint64_t lanes, size_t half, size_t i) {
  return (uint32_t)(lanes >> half) & 1U << i ? UINT32_MAX : 0;
}

INLINE void fill_row(uint32_t *row, uint32_t value) {
  FOR_HALF(i) { row[i] = row[HALF_WAVE + i] = value; }
}

INLINE void copy_active(uint32_t *to, const uint32_t *from, uint64_t lanes, lane_span span) {
  FOR_HALVES(half, span) {
    if ((uint32_t)(lanes >> half) == UINT32_MAX) {
      FOR_HALF(i) { to[half + i] = from[half + i]; }
      continue;
    }
    FOR_HALF(i) { to[half + i] ^= (to[half + i] ^ from[half + i]) & if_active(lanes, half, i); }
  }
}

INLINE void from_mask(uint32_t *row, uint64_t mask, lane_span span) {
  FOR_HALVES(half, span) {
    FOR_HALF(i) { row[half + i] = if_active(mask, half, i) & 1; }
  }
}

// Of a row of zeros and ones. The bits outside the span mean nothing.
INLINE uint64_t to_mask(const uint32_t *row, lane_span span) {
  uint64_t mask = 0;
  FOR_HALVES(half, span) {
    uint32_t bits = 0;
#pragma omp simd simdlen(32) reduction(| : bits)
    for (size_t i = 0; i < HALF_WAVE; i++)
      bits |= (row[half + i] & 1) << i;
    mask |= (uint64_t)bits << half;
  }
  return mask;
}

// Whether all of `lanes` hold one value.
INLINE bool is_uniform(const uint32_t *row, uint64_t lanes) {
  uint32_t first = row[first_lane(lanes)];
  uint32_t differences = 0;
  if (lanes & (lanes - 1))
    FOR_HALVES(half, span_of(lanes)) {
#pragma omp simd simdlen(32) reduction(| : differences)
      for (size_t i = 0; i < HALF_WAVE; i++)
        differences |= (row[half + i] ^ first) & if_active(lanes, half, i);
    }
  return differences == 0;
}

#endif

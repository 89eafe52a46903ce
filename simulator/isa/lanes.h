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
enum { GROUP = 8 };

typedef struct {
  uint32_t begin, end;
} lane_span;

// The body may touch no lane but its own.
#define FOR_SPAN(lane, span)                                                                       \
  for (size_t group = (span).begin, end = (span).end; group < end; group += GROUP)                 \
  _Pragma("omp simd simdlen(8)") for (size_t lane = group; lane < group + GROUP; lane++)

#define FOR_ACTIVE(lane, lanes)                                                                    \
  for (uint64_t left = (lanes), lane = 0; left && (lane = first_lane(left), true); left &= left - 1)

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
  return lanes >> span.begin == UINT64_MAX >> (64 - (span.end - span.begin));
}

// For the body of FOR_SPAN, where `group` is the first lane of the group.
INLINE bool is_active(uint64_t lanes, size_t group, size_t lane) {
  static const uint32_t bit[GROUP] = {1, 2, 4, 8, 16, 32, 64, 128};
  return (uint32_t)(lanes >> group) & bit[lane - group];
}

INLINE void fill_row(uint32_t *row, uint32_t value, lane_span span) {
  FOR_SPAN(lane, span) { row[lane] = value; }
}

INLINE void copy_active(uint32_t *to, const uint32_t *from, uint64_t lanes, lane_span span) {
  FOR_SPAN(lane, span) {
    uint32_t taken = -(uint32_t)is_active(lanes, group, lane);
    to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
  }
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes that happen to make the same call together let one of them do the atomic operations for
// all. No lane ever waits for one that is elsewhere in the code.
#ifndef OMPWAVE_PEERS_H
#define OMPWAVE_PEERS_H

#include "core/bits.h"
#include "core/threads.h"
#include "workarounds/spmd_conversion.h"

typedef __kmpc_impl_lanemask_t lanemask;

INLINE lanemask calling_lanes(void) {
  forbid_spmd_conversion();
  return __kmpc_impl_active_lanes();
}

// Those of the calling lanes that pass the same key as this one.
INLINE lanemask peers_with(uint32_t key) {
  lanemask lanes = calling_lanes();
  lanemask peers = 0;
  for (lanemask left = lanes; left;) {
    uint32_t first_key = __kmpc_impl_shuffle(lanes, key, first_bit(left));
    lanemask same = __kmpc_impl_ballot(lanes, key == first_key);
    peers = key == first_key ? same : peers;
    left &= ~same;
  }
  return peers;
}

INLINE uint32_t rank_among(lanemask peers) { return bit_count(peers & (bit(lane_id()) - 1)); }

// The last lane leads, so that it is still there when the others have been served in order.
INLINE bool is_leader(lanemask peers) { return lane_id() == last_bit(peers); }

INLINE uint32_t from_leader(lanemask peers, uint32_t value) {
  return __kmpc_impl_shuffle(peers, value, last_bit(peers));
}

INLINE uint64_t from_leader_64(lanemask peers, uint64_t value) {
  uint64_t high = from_leader(peers, (uint32_t)(value >> 32));
  return high << 32 | from_leader(peers, (uint32_t)value);
}

// A number below `count`, at most 2^16, that spreads the waves of a grid evenly over choices that
// are equally good.
INLINE uint32_t pick_for_wave(uint32_t count) {
  uint32_t wave = team_id() * (DS_Max_Warp_Number + 1) + wave_id();
  uint32_t golden_ratio = 0x9e3779b9;
  return ((wave * golden_ratio) >> 16) * count >> 16;
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the checks keep for a workgroup, which their reports call a team.
#ifndef SIMULATOR_TEAM_H
#define SIMULATOR_TEAM_H

#include "checks/annotations.h"
#include "gpu/workgroup.h"

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (uint64_t rest_ = (lanes), lane; rest_ && ((lane) = __builtin_ctzll(rest_), true);           \
       rest_ &= rest_ - 1)

// An instruction, and the innermost call on the way to it that has a source line, if any has.
typedef struct {
  uint64_t pc, caller;
} site;

typedef struct {
  // races.c: accesses up to these times are ordered before the wave's next, if they are anyone's,
  // its team's, or those of its own lanes.
  uint32_t horizon, team_horizon, lane_horizon;
  bool next_is_atomic;

  // barriers.c
  uint64_t writers;  // the lanes that have written since the last barrier
  uint64_t arrivals; // the lanes that were at that barrier, or 0
  site barrier;

  // uninitialised.c
  uint8_t *scratch_states;
  isa_origin last_stacked; // of the undefined value that was last copied to the stack
} wave_record;

typedef struct {
  workgroup *group;
  const annotations *annotations;
  uint32_t serial;
  struct cell *lds_cells;
  uint8_t *lds_states;
  wave_record waves[];
} team_record;

static inline team_record *team_of(const isa_wave *wave) {
  return ((const workgroup *)wave->context)->inspection;
}

static inline unsigned index_of(const isa_wave *of) {
  return (unsigned)((const wave *)of - team_of(of)->group->waves);
}

static inline wave_record *record_of(const isa_wave *wave) {
  return &team_of(wave)->waves[index_of(wave)];
}

#endif

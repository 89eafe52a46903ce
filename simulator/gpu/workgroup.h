// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A resident workgroup. One worker at a time runs all of its waves, so its LDS and its barrier
// need no lock.
#ifndef SIMULATOR_WORKGROUP_H
#define SIMULATOR_WORKGROUP_H

#include "gpu/dispatch.h"

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED } wave_state;

typedef struct {
  isa_wave isa;
  wave_state state;
} wave;

// What spin.c knows of a workgroup.
typedef struct {
  uint64_t age, patience; // in instructions: it is examined when the one reaches the other
  unsigned period;        // of its cycle, in rounds; 0 unless it is stuck
  uint32_t waves;         // a bit for each that moves in the cycle
  uint64_t fingerprint;   // of their registers, at one point of the cycle
  bool reads_host_memory;
} spin_record;

typedef struct workgroup {
  dispatch *launch;
  uint64_t number; // in the dispatch's order
  uint32_t id[3], size[3];
  unsigned unit;
  unsigned wave_count, waves_live, waves_at_barrier;
  spin_record spin;
  void *inspection;   // the inspector's own
  size_t block_bytes; // of the one mapping that holds this, the LDS, the registers and the scratch
  TAILQ_ENTRY(workgroup) link;
  wave waves[];
} workgroup;

typedef TAILQ_HEAD(workgroup_list, workgroup) workgroup_list;

static inline uint64_t active_lanes(const isa_wave *wave) {
  uint64_t high = wave->lane_count == 64 ? wave->sgpr[ISA_EXEC + 1] : 0;
  return high << 32 | wave->sgpr[ISA_EXEC];
}

#endif

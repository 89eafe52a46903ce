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
  size_t block_bytes; // of the one mapping that holds this, the LDS, the registers and the scratch
  TAILQ_ENTRY(workgroup) link;
  wave waves[];
} workgroup;

typedef TAILQ_HEAD(workgroup_list, workgroup) workgroup_list;

// Null when the host's memory is short.
workgroup *workgroup_create(dispatch *launch, uint64_t number, unsigned unit);
void workgroup_destroy(workgroup *group);

typedef enum {
  SLICE_USED,
  SLICE_SLEPT, // every wave that ran executed s_sleep
  SLICE_STUCK, // nothing will change until another workgroup or the host writes memory
  SLICE_ENDED, // the waves ended, or their queue is halted
} slice_result;

slice_result workgroup_run_slice(workgroup *group);
// Runs a wave that is WAVE_RUNNING, and acts on why it stopped. A fault halts the queue.
isa_stop_reason workgroup_run_wave(workgroup *group, wave *wave, uint64_t budget);
bool workgroup_has_ended(const workgroup *group);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Looks for a cycle in a workgroup's state. A round takes each wave once round its loop, and is a
// function of that state and of global memory alone: a state that repeats will repeat for ever.
#include "gpu/spin.h"

#include "gpu/access.h"
#include "gpu/wave_run.h"

// In instructions.
enum { FIRST_PATIENCE = 1 << 16, MAX_PATIENCE = 1 << 23, PATIENCE_PER_ROUND = 1 << 13 };
enum { ROUND_STEPS = 1024 };

static uint64_t hash(uint64_t state, const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    uint64_t word = 0;
    if (bytes - done >= sizeof word)
      memcpy(&word, (const char *)data + done, sizeof word);
    else
      memcpy(&word, (const char *)data + done, bytes - done);
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    state ^= state >> 32;
  }
  return state;
}

// Waves that stay at the barrier cannot change, and may be many and large.
typedef uint32_t wave_set;

static uint64_t hash_registers(const workgroup *group, wave_set waves) {
  uint64_t state = 0;
  for (unsigned i = 0; i < group->wave_count; i++) {
    const isa_wave *wave = &group->waves[i].isa;
    const uint64_t control[] = {wave->pc, wave->mode, group->waves[i].state};
    state = hash(state, control, sizeof control);
    if (waves >> i & 1) {
      state = hash(state, wave->sgpr, sizeof wave->sgpr);
      state = hash(state, wave->vgpr, (wave->vgpr_count + wave->agpr_count) * sizeof(isa_vgpr));
    }
  }
  return state;
}

static uint64_t hash_memory(const workgroup *group, wave_set waves) {
  uint64_t state = hash(0, group->waves[0].isa.lds, group->waves[0].isa.lds_bytes);
  for (unsigned i = 0; i < group->wave_count; i++) {
    const isa_wave *wave = &group->waves[i].isa;
    if (waves >> i & 1)
      state = hash(state, wave->scratch, (size_t)wave->scratch_bytes_per_lane * wave->lane_count);
  }
  return state;
}

// Adds the waves that ran to `moved`. False at the first sign of progress.
static bool run_rounds(workgroup *group, unsigned rounds, wave_set *moved) {
  for (unsigned turn = 0; turn < rounds * group->wave_count; turn++) {
    unsigned index = turn % group->wave_count;
    wave *wave = &group->waves[index];
    if (wave->state != WAVE_RUNNING)
      continue;
    *moved |= 1U << index;
    uint64_t start = wave->isa.pc;
    for (unsigned step = 0; step < ROUND_STEPS; step++)
      if (workgroup_run_wave(group, wave, 1) != ISA_STOP_BUDGET || wave->isa.pc == start)
        break;
    if (wave->state == WAVE_ENDED || workgroup_has_ended(group) || access_watch_result().progress)
      return false;
  }
  return true;
}

// Brent's method, on the registers. Gives 0 if they do not repeat in time.
static unsigned find_period(workgroup *group, uint64_t rounds, wave_set *moved) {
  uint64_t saved = 0;
  for (unsigned limit = 1; limit <= rounds; limit *= 2)
    for (unsigned period = 1; period <= limit; period++) {
      if (!run_rounds(group, 1, moved))
        return 0;
      uint64_t now = hash_registers(group, *moved);
      if (now == saved)
        return period;
      if (period == limit)
        saved = now;
    }
  return 0;
}

static bool repeats(workgroup *group) {
  spin_record *spin = &group->spin;
  wave_set moved = spin->waves;
  return run_rounds(group, spin->period, &moved) && moved == spin->waves &&
         hash_registers(group, moved) == spin->fingerprint;
}

static bool prove_stuck(workgroup *group) {
  spin_record *spin = &group->spin;
  spin->waves = 0;
  spin->period = find_period(group, spin->patience / PATIENCE_PER_ROUND, &spin->waves);
  if (!spin->period)
    return false;
  spin->fingerprint = hash_registers(group, spin->waves);
  uint64_t memory = hash_memory(group, spin->waves);
  return repeats(group) && hash_memory(group, spin->waves) == memory;
}

bool spin_is_stuck(workgroup *group) {
  spin_record *spin = &group->spin;
  spin->patience = MAX(spin->patience, FIRST_PATIENCE);
  bool was_stuck = spin->period;
  if (!was_stuck && spin->age < spin->patience)
    return false;
  access_watch(true);
  bool stuck = was_stuck ? repeats(group) : prove_stuck(group);
  spin->reads_host_memory = access_watch_result().read_host_memory;
  access_watch(false);
  if (!stuck) {
    uint64_t patience = was_stuck ? FIRST_PATIENCE : MIN(2 * spin->patience, MAX_PATIENCE);
    *spin = (spin_record){.patience = patience};
  }
  return stuck;
}

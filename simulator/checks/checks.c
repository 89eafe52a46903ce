// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hands what waves do to each check that is on.
#include "checks/checks.h"

#include "checks/barriers.h"
#include "checks/bounds.h"
#include "checks/races.h"
#include "checks/uninitialised.h"
#include "gpu/inspector.h"

#include <stdlib.h>

static void step(isa_wave *wave, bool is_shuffle) {
  team_record *team = team_of(wave);
  unsigned marks =
      marks_at(team->annotations, wave->instruction_pc) | (is_shuffle ? MARK_MEETING : 0);
  if ((marks & MARK_ATOMIC) && active_lanes(wave))
    record_of(wave)->next_is_atomic = true;
  if (!(marks & (MARK_MEETING | MARK_BARRIER)) || !(machine.checks & CHECK_RACES))
    return;
  races_let_lanes_meet(wave);
  if ((marks & MARK_BARRIER) && team->group->wave_count == 1 && active_lanes(wave))
    barriers_reach(wave);
}

static void watch_access(isa_wave *wave, isa_space space, const isa_access *access,
                         isa_undefined *undefined) {
  // What is read out of bounds has had its report.
  if ((machine.checks & CHECK_BOUNDS) && space == ISA_GLOBAL && !bounds_allow(wave, access) &&
      access->kind == ISA_LOAD)
    return;
  if ((machine.checks & CHECK_RACES) && space != ISA_SCRATCH) {
    barriers_note_access(wave, access);
    races_check(wave, space, access);
  }
  if (machine.checks & CHECK_UNINITIALISED)
    uninitialised_follow(wave, space, access, undefined);
}

static const isa_watcher watcher = {step, watch_access, uninitialised_report};

static void start_group(workgroup *group) {
  team_record *team = allocate(sizeof *team + group->wave_count * sizeof *team->waves);
  team->group = group;
  team->annotations = annotations_of(group->launch->kernel->object);
  group->inspection = team;
  for (unsigned i = 0; i < group->wave_count; i++)
    group->waves[i].isa.watcher = &watcher;
  races_start_team(team);
}

static void end_group(workgroup *group) {
  team_record *team = group->inspection;
  for (unsigned i = 0; i < group->wave_count; i++) {
    free(group->waves[i].isa.taint);
    free(team->waves[i].scratch_states);
  }
  races_end_team(team);
  free(team->lds_states);
  free(team);
}

// A compiler drops the barriers of a workgroup that has one wave, so there the marks stand for
// them.
static void reach_barrier(workgroup *group, wave *wave) {
  if ((machine.checks & CHECK_RACES) && group->wave_count > 1)
    barriers_reach(&wave->isa);
}

static void open_barrier(workgroup *group) { races_open_barrier(group->inspection); }

void checks_start(void) {
  static const inspector_table table = {start_group, end_group, reach_barrier, open_barrier};
  inspector = machine.checks ? &table : NULL;
}

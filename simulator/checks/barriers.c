// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes that have nothing to do may sit a barrier out. So it counts as missed only by a lane that
// writes memory between the barriers before and after it, or that comes to one of its own.
#include "checks/barriers.h"

#include "checks/findings.h"

static void report(const isa_wave *wave, site barrier, uint64_t arrivals, uint64_t missing) {
  static const char kind[] = "divergent barrier";
  if (!finding_is_known(kind, barrier.pc, barrier.caller))
    finding_report(&(finding){kind, wave, __builtin_ctzll(missing), .place = barrier},
                   "%d thread%s of a wave passed it without this one",
                   __builtin_popcountll(arrivals), __builtin_popcountll(arrivals) == 1 ? "" : "s");
}

void barriers_reach(const isa_wave *wave) {
  wave_record *record = record_of(wave);
  uint64_t lanes = active_lanes(wave);
  if (record->writers & ~lanes)
    report(wave, site_of(wave), lanes, record->writers & ~lanes);
  else if (record->arrivals && lanes && !(record->arrivals & lanes))
    report(wave, record->barrier, record->arrivals, lanes);
  record->writers = 0;
  record->arrivals = lanes;
  record->barrier = site_of(wave);
}

void barriers_note_access(const isa_wave *wave, const isa_access *access) {
  wave_record *record = record_of(wave);
  if (access->kind == ISA_LOAD)
    return;
  if (record->arrivals && (access->lanes & ~record->arrivals))
    report(wave, record->barrier, record->arrivals, access->lanes & ~record->arrivals);
  record->writers |= access->lanes;
}

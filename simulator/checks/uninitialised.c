// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a state for each dword of memory. isa/taint.c follows the values through registers.
#include "checks/uninitialised.h"

#include "checks/findings.h"
#include "checks/heaps.h"
#include "memory/written.h"

// Null where memory is not followed. On the stack, the states of the lanes are interleaved.
static uint8_t *states_at(const isa_wave *wave, isa_space space, unsigned lane, uint64_t address,
                          unsigned bytes) {
  if (space == ISA_GLOBAL)
    return written_state(address);
  team_record *team = team_of(wave);
  if (space == ISA_LDS) {
    if (!team->lds_states)
      team->lds_states = allocate(wave->lds_bytes / 4);
    return &team->lds_states[address / 4];
  }
  wave_record *record = record_of(wave);
  if (address + bytes > wave->scratch_bytes_per_lane)
    return NULL;
  if (!record->scratch_states)
    record->scratch_states = allocate((size_t)wave->scratch_bytes_per_lane / 4 * wave->lane_count);
  return &record->scratch_states[address / 4 * wave->lane_count + lane];
}

void uninitialised_report(isa_wave *wave, isa_use use, unsigned lane, isa_origin origin) {
  static const char kind[] = "uninitialised value";
  static const char *const uses[] = {[ISA_USE_IN_BRANCH] = "decides a branch",
                                     [ISA_USE_AS_ADDRESS] = "forms an address",
                                     [ISA_USE_IN_RESULT] = "goes into a result"};
  // One load is one mistake, however often its value is used.
  if (!finding_is_known(kind, origin.pc, 0))
    finding_report(&(finding){kind, wave, lane, .other = {origin.pc, 0},
                              .other_title = "it was read", .has_address = true,
                              .space = origin.space, .address = origin.address},
                   "a value that was never written or copied in %s", uses[use]);
}

// A shadow is written where a block is allocated or freed, and then its old contents are void.
static void forget_blocks(const isa_access *access) {
  const heap *of = heap_with_shadow_among(access->lowest, access->highest);
  FOR_EACH_LANE(lane, of ? access->lanes : 0) {
    uint64_t granule = access->address[lane] - of->shadow_address;
    if (granule < of->bytes / GRANULE)
      written_forget(of->start + granule * GRANULE, (uint64_t)access->bytes * GRANULE);
  }
}

void uninitialised_follow(isa_wave *wave, isa_space space, const isa_access *access,
                          isa_undefined *undefined) {
  if (space == ISA_GLOBAL && access->kind != ISA_LOAD)
    forget_blocks(access);
  size_t stride = space == ISA_SCRATCH ? wave->lane_count : 1;
  wave_record *record = record_of(wave);
  bool any = false;
  FOR_EACH_LANE(lane, access->lanes) {
    uint64_t address = access->address[lane];
    uint8_t *state = states_at(wave, space, lane, address, access->bytes);
    bool is_aligned = address % 4 + MIN(access->bytes, 4) <= 4;
    for (unsigned i = 0; state && i * 4 < address % 4 + access->bytes; i++, state += stride) {
      if (access->kind == ISA_STORE) {
        bool is_undefined = is_aligned && undefined->lanes[i] >> lane & 1;
        *state = is_undefined ? HOLDS_COPY_OF_UNWRITTEN : WRITTEN;
        if (is_undefined && space == ISA_SCRATCH)
          record->last_stacked = undefined->origin;
      } else if (*state != WRITTEN && is_aligned) {
        if (!any)
          undefined->origin = space == ISA_SCRATCH && *state == HOLDS_COPY_OF_UNWRITTEN
                                  ? record->last_stacked
                                  : (isa_origin){programs_pc(wave, site_of(wave)),
                                                 address + 4 * (uint64_t)i, space};
        any = true;
        undefined->lanes[i] |= UINT64_C(1) << lane;
        if (access->kind == ISA_ATOMIC)
          *state = WRITTEN;
      }
    }
  }
  if (!any || access->kind != ISA_ATOMIC)
    return;
  // An exchange, and an operation on some bits, may be the first write.
  if (isa_access_computes(access))
    uninitialised_report(wave, ISA_USE_IN_RESULT, __builtin_ctzll(access->lanes),
                         undefined->origin);
  *undefined = (isa_undefined){0};
}

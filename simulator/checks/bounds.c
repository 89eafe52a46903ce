// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A compiler may widen a load over the end of an object, so only a load's first byte counts.
#include "checks/bounds.h"

#include "checks/findings.h"
#include "checks/heaps.h"

#include <inttypes.h>

enum { FARTHEST_BLOCK = 1 << 20 };

static const char *verb_of(const isa_access *access) {
  return access->kind == ISA_LOAD ? "read" : "write";
}

static bool is_usable(const heap *in, uint64_t offset) {
  int8_t state = offset < in->bytes ? (int8_t)in->shadow[offset / GRANULE] : -1;
  return !state || (int)(offset % GRANULE) < state;
}

// How far the bytes from `offset` on, in one direction, are all usable or all not.
static uint64_t run_length(const heap *in, uint64_t offset, int step) {
  uint64_t length = 1;
  while (length < FARTHEST_BLOCK && is_usable(in, offset + length * step) == is_usable(in, offset))
    length++;
  return length;
}

static void report_in_heap(finding found, const isa_access *access, const heap *in,
                           uint64_t offset) {
  found.kind = in->shadow[offset / GRANULE] == FREED ? "use after free" : "heap overrun";
  if (finding_is_known(found.kind, programs_pc(found.wave, site_of(found.wave)), 0))
    return;
  if (*found.kind == 'u') {
    finding_report(&found, "%s of %u bytes at %#" PRIx64 ", in a block of the heap that was freed",
                   verb_of(access), access->bytes, in->start + offset);
    return;
  }
  uint64_t after = run_length(in, offset, -1);
  uint64_t before = run_length(in, offset, 1);
  bool is_past = after <= before;
  uint64_t size = run_length(in, is_past ? offset - after : offset + before, is_past ? -1 : 1);
  if (MIN(after, before) == FARTHEST_BLOCK)
    finding_report(&found, "%s of %u bytes at %#" PRIx64 ", far from every block", verb_of(access),
                   access->bytes, in->start + offset);
  else
    finding_report(&found, "%s of %u bytes, %" PRIu64 " bytes %s a block of %" PRIu64 " bytes%s",
                   verb_of(access), access->bytes, is_past ? after - 1 : before,
                   is_past ? "past the end of" : "before the start of", size,
                   size == FARTHEST_BLOCK ? " or more" : "");
}

// The nearer of the variables on either side of a guard is taken for the one that was meant.
static void report_in_guard(finding found, const isa_access *access, const variable *guard,
                            uint64_t address) {
  found.kind = "global overrun";
  if (finding_is_known(found.kind, programs_pc(found.wave, site_of(found.wave)), 0))
    return;
  const annotations *known = team_of(found.wave)->annotations;
  const variable *previous = guard > known->variables && guard[-1].name ? guard - 1 : guard;
  const variable *next =
      guard + 1 < known->variables + known->variable_count && guard[1].name ? guard + 1 : NULL;
  bool is_past = !next || address - guard->start <= next->start - address;
  const variable *meant = is_past ? previous : next;
  finding_report(&found, "%s of %u bytes, %" PRIu64 " bytes %s %s, which has %" PRIu64 " bytes",
                 verb_of(access), access->bytes,
                 is_past ? address - MIN(previous->end, guard->start) : next->start - address,
                 is_past ? "past the end of" : "before the start of",
                 meant->name ? meant->name : "a global variable", meant->end - meant->start);
}

static bool allow_byte(const isa_wave *wave, const isa_access *access, unsigned lane,
                       uint64_t address, const heap *in) {
  finding found = {.wave = wave, .lane = lane};
  if (in) {
    if (address - in->start >= in->bytes || is_usable(in, address - in->start))
      return true;
    report_in_heap(found, access, in, address - in->start);
    return false;
  }
  const variable *guard = variable_before(team_of(wave)->annotations, address);
  if (!guard || guard->name || address >= guard->end)
    return true;
  report_in_guard(found, access, guard, address);
  return false;
}

bool bounds_allow(const isa_wave *wave, const isa_access *access) {
  const code_object *object = team_of(wave)->group->launch->kernel->object;
  const heap *in = heap_among(access->lowest, access->highest);
  if (!in && (access->highest < object->base || access->lowest >= object->base + object->bytes))
    return true;
  bool allowed = true;
  FOR_EACH_LANE(lane, access->lanes) {
    uint64_t address = access->address[lane];
    allowed &= allow_byte(wave, access, lane, address, in) &&
               (access->kind != ISA_STORE ||
                allow_byte(wave, access, lane, address + access->bytes - 1, in));
  }
  return allowed;
}

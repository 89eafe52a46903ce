// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A copy engine's accesses to memory, each checked.
#include "gpu/copy.h"

#include "gpu/front_end.h"
#include "memory/regions.h"
#include "memory/written.h"
#include "memory/zones.h"

#include <inttypes.h>

// Leaves in `bad` the first address that is known to be out of reach.
static uint8_t *reach(const agent *engine, uint64_t address, uint64_t bytes, bool write,
                      uint64_t *bad) {
  window found;
  *bad = address;
  bool is_hosts = zone_of(address) == ZONE_NONE;
  if (!is_hosts || !agent_shares_host_memory(engine)) {
    if (!window_find(engine, address, BY_COPY, &found))
      return NULL;
    *bad = found.end;
    if (bytes > found.end - address)
      return NULL;
    if (!is_hosts)
      return as_pointer(address + found.to_storage);
  }
  *bad = address;
  if (!host_page_allows(address, write))
    return NULL;
  *bad = address + bytes - 1;
  return host_page_allows(*bad, write) ? as_pointer(address) : NULL;
}

uint8_t *copy_resolve(const agent *engine, uint64_t address, uint64_t bytes, bool write) {
  uint64_t bad;
  uint8_t *storage = reach(engine, address, bytes, write, &bad);
  if (!storage) {
    diagnosis found = diagnose_access(engine, bad, BY_COPY);
    say("%s: a copy %s %" PRIu64 " bytes at %#" PRIx64, found.name, write ? "writes" : "reads",
        bytes, address);
    say("  %#" PRIx64 " is %s", bad, found.detail);
  }
  return storage;
}

uint8_t *copy_reach(const agent *engine, uint64_t address, uint64_t bytes, bool write) {
  uint8_t *storage = copy_resolve(engine, address, bytes, write);
  if (!storage)
    raise_memory_fault(engine, address, HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT);
  return storage;
}

bool copy_bytes(const agent *engine, uint64_t to, uint64_t from, uint64_t bytes) {
  const uint8_t *source = copy_reach(engine, from, bytes, false);
  uint8_t *destination = source ? copy_reach(engine, to, bytes, true) : NULL;
  if (destination) {
    memmove(destination, source, bytes);
    written_copy(to, from, bytes);
  }
  return destination;
}

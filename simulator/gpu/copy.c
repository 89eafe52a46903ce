// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The copy engine.
#include "gpu/copy.h"

#include "gpu/callbacks.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <inttypes.h>
#include <stdlib.h>

bool copy_is_ready(const copy *job) {
  for (uint32_t i = 0; i < job->dependency_count; i++)
    if (!signal_dependency_met(job->dependencies[i]))
      return false;
  return true;
}

// Leaves in `bad` the first address that is known to be out of reach.
static uint8_t *reach(const agent *engine, uint64_t address, uint64_t bytes, bool write,
                      uint64_t *bad) {
  window found;
  *bad = address;
  if (window_find(engine, address, BY_COPY, &found)) {
    *bad = found.end;
    return bytes <= found.end - address ? as_pointer(address + found.to_storage) : NULL;
  }
  if (zone_of(address) != ZONE_NONE || !agent_shares_host_memory(engine) ||
      !host_page_allows(address, write))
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

void copy_perform(copy *job) {
  uint64_t start = now_ticks();
  const uint8_t *from = copy_resolve(job->engine, job->source, job->bytes, false);
  uint8_t *to = from ? copy_resolve(job->engine, job->destination, job->bytes, true) : NULL;
  if (to) {
    memmove(to, from, job->bytes);
    if (job->timed) {
      job->completion->shared.start_ts = start;
      job->completion->shared.end_ts = now_ticks();
    }
    job->completion->timed_copy = job->timed;
    signal_complete(job->completion);
  } else {
    callbacks_raise_memory_fault(job->engine, from ? job->destination : job->source,
                                 HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT);
  }
  free(job);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions and their registered ranges, in balanced trees.
//
// Addresses are handed out in a circle round each zone, with a gap after each region, and what is
// freed stays in the tree for a while. So a stray or late access hits nothing that is live.
#include "memory/regions.h"

#include "memory/junk.h"
#include "memory/written.h"
#include "memory/zones.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

enum { GAP_BYTES = 64 << 10, FREED_KEPT = 4096 };

// The spans of one tree never overlap.
typedef struct {
  uint64_t start, end;
  bool freed;
} span;

typedef struct map_entry {
  span span; // first: the tree's key
  region region;
  void *ranges;                // tree of registered spans
  TAILQ_ENTRY(map_entry) link; // in `freed_entries` or `locks`
} entry;

// Guards all below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *entries;
static TAILQ_HEAD(, map_entry) freed_entries = TAILQ_HEAD_INITIALIZER(freed_entries);
static TAILQ_HEAD(, map_entry) locks = TAILQ_HEAD_INITIALIZER(locks);
static unsigned freed_count;
static uint64_t zone_cursor[ZONE_NONE];
static uint64_t memory_used[1 + MAX_GPUS];

static int compare_spans(const void *left, const void *right) {
  const span *a = left;
  const span *b = right;
  return (a->start >= b->end) - (a->end <= b->start);
}

static void *find_overlap(void *const *tree, uint64_t start, uint64_t bytes) {
  void **node = tfind(&(span){start, start + bytes, false}, tree, compare_spans);
  return node ? *node : NULL;
}

static void insert(void **tree, span *added) {
  if (!tsearch(added, tree, compare_spans)) {
    say("the host has no memory left");
    abort();
  }
}

static entry *live_entry(uint64_t address) {
  entry *found = zone_of(address) == ZONE_NONE ? NULL : find_overlap(&entries, address, 1);
  return found && !found->span.freed ? found : NULL;
}

static entry *entry_starting_at(uint64_t start) {
  entry *found = live_entry(start);
  return found && found->span.start == start ? found : NULL;
}

static void forget(entry *freed) {
  tdelete(freed, &entries, compare_spans);
  TAILQ_REMOVE(&freed_entries, freed, link);
  freed_count--;
  free(freed);
}

// Gives 0 if the zone has no room.
static uint64_t find_room(zone which, uint64_t bytes) {
  uint64_t needed = GAP_BYTES + bytes + GAP_BYTES;
  uint64_t *cursor = &zone_cursor[which];
  for (int laps = 0; laps < 2;) {
    if (*cursor + needed > ZONE_BYTES) {
      *cursor = 0;
      laps++;
      continue;
    }
    uint64_t start = zone_start(which) + *cursor;
    entry *taken = find_overlap(&entries, start, needed);
    if (!taken) {
      *cursor += GAP_BYTES + bytes;
      return start + GAP_BYTES;
    }
    if (taken->span.freed)
      forget(taken);
    else
      *cursor = roundup(taken->span.end, PAGE_BYTES) - zone_start(which);
  }
  return 0;
}

uint64_t memory_capacity(const agent *owner) {
  if (owner->chip)
    return DEVICE_MEMORY_BYTES;
  return MIN((uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), ZONE_BYTES / 2);
}

uint64_t memory_available(const agent *owner) {
  pthread_mutex_lock(&lock);
  uint64_t used = memory_used[owner->node];
  pthread_mutex_unlock(&lock);
  return memory_capacity(owner) - used;
}

// A lock's alias keeps the host address's place in its page.
static bool place_lock(region *wanted) {
  uint64_t offset = as_address(wanted->storage) % PAGE_BYTES;
  uint64_t pages = find_room(ZONE_HIDDEN, roundup(offset + wanted->bytes, PAGE_BYTES));
  wanted->start = pages + offset;
  return pages;
}

static bool place_storage(region *wanted) {
  const agent *owner = wanted->owner;
  uint64_t bytes = roundup(wanted->bytes, PAGE_BYTES);
  if (memory_used[owner->node] + bytes > memory_capacity(owner))
    return false;
  wanted->start = find_room(agent_shows_its_memory(owner) ? ZONE_VISIBLE : ZONE_HIDDEN, bytes);
  if (!wanted->start || !zone_commit(wanted->start, bytes))
    return false;
  wanted->storage = zone_storage(wanted->start);
  memory_used[owner->node] += bytes;
  return true;
}

uint64_t region_create(region wanted) {
  if (wanted.bytes > ZONE_BYTES)
    return 0;
  pthread_mutex_lock(&lock);
  bool placed = wanted.kind == REGION_LOCKED ? place_lock(&wanted) : place_storage(&wanted);
  if (placed) {
    entry *added = allocate(sizeof *added);
    *added = (entry){.span = {wanted.start, wanted.start + wanted.bytes, false}, .region = wanted};
    insert(&entries, &added->span);
    (wanted.kind == REGION_POOL ? written_forget : written_mark)(wanted.start, wanted.bytes);
    if (wanted.kind == REGION_LOCKED)
      TAILQ_INSERT_HEAD(&locks, added, link);
  }
  pthread_mutex_unlock(&lock);
  return placed ? wanted.start : 0;
}

static void release(entry *live) {
  if (live->region.kind == REGION_LOCKED) {
    TAILQ_REMOVE(&locks, live, link);
  } else {
    uint64_t bytes = roundup(live->region.bytes, PAGE_BYTES);
    zone_release(live->region.start, bytes);
    memory_used[live->region.owner->node] -= bytes;
  }
  tdestroy(live->ranges, free);
  live->ranges = NULL;
  live->span.freed = true;
  TAILQ_INSERT_TAIL(&freed_entries, live, link);
  if (++freed_count > FREED_KEPT)
    forget(TAILQ_FIRST(&freed_entries));
  window_epoch++;
}

bool region_destroy(uint64_t start, region_kind kind) {
  pthread_mutex_lock(&lock);
  entry *found = entry_starting_at(start);
  bool matches = found && found->region.kind == kind;
  if (matches)
    release(found);
  pthread_mutex_unlock(&lock);
  return matches;
}

bool region_set_accessible(uint64_t start, agent_set accessible) {
  pthread_mutex_lock(&lock);
  entry *found = entry_starting_at(start);
  if (found) {
    found->region.accessible = accessible | agent_bit(found->region.owner);
    window_epoch++;
  }
  pthread_mutex_unlock(&lock);
  return found;
}

bool region_set_user_data(uint64_t start, void *user_data) {
  pthread_mutex_lock(&lock);
  entry *found = entry_starting_at(start);
  if (found)
    found->region.user_data = user_data;
  pthread_mutex_unlock(&lock);
  return found;
}

bool region_find(uint64_t address, region *found) {
  pthread_mutex_lock(&lock);
  const entry *live = live_entry(address);
  if (live)
    *found = live->region;
  pthread_mutex_unlock(&lock);
  return live;
}

static entry *newest_lock(const void *host, bool at_start) {
  entry *each;
  TAILQ_FOREACH(each, &locks, link) {
    if (as_address(host) - as_address(each->region.storage) < (at_start ? 1 : each->region.bytes))
      break;
  }
  return each;
}

bool region_find_lock(const void *host, region *found) {
  pthread_mutex_lock(&lock);
  const entry *newest = newest_lock(host, false);
  if (newest)
    *found = newest->region;
  pthread_mutex_unlock(&lock);
  return newest;
}

void region_unlock(const void *host) {
  pthread_mutex_lock(&lock);
  entry *newest = newest_lock(host, true);
  if (newest)
    release(newest);
  pthread_mutex_unlock(&lock);
}

void region_register_range(uint64_t start, uint64_t bytes) {
  pthread_mutex_lock(&lock);
  entry *holder = live_entry(start);
  if (holder && holder->region.kind == REGION_POOL) {
    bytes = MIN(bytes, holder->span.end - start);
    for (span *old; (old = find_overlap(&holder->ranges, start, bytes)); free(old))
      tdelete(old, &holder->ranges, compare_spans);
    span *added = allocate(sizeof *added);
    *added = (span){start, start + bytes, false};
    insert(&holder->ranges, added);
    window_epoch++;
  }
  pthread_mutex_unlock(&lock);
}

void region_deregister_range(uint64_t start) {
  pthread_mutex_lock(&lock);
  const entry *holder = live_entry(start);
  span *range = holder ? find_overlap(&holder->ranges, start, 1) : NULL;
  if (range) {
    range->freed = true;
    written_forget(range->start, range->end - range->start);
    window_epoch++;
  }
  pthread_mutex_unlock(&lock);
}

static bool may_access(const agent *agent, const region *region) {
  bool on_host = !region->owner->chip || machine.apu;
  return (region->accessible & agent_bit(agent)) || (on_host && agent_shares_host_memory(agent));
}

bool window_find(const agent *agent, uint64_t address, accessor by, window *found) {
  if (zone_of(address) == ZONE_NONE)
    return host_range_find(agent, address, found);
  pthread_mutex_lock(&lock);
  const entry *holder = live_entry(address);
  const span *range = holder && may_access(agent, &holder->region) ? &holder->span : NULL;
  if (range && holder->ranges && by == BY_KERNEL)
    range = find_overlap(&holder->ranges, address, 1);
  bool allowed = range && !range->freed;
  if (allowed) {
    const region *region = &holder->region;
    *found = (window){range->start,
                      range->end,
                      as_address(region->storage) - region->start,
                      .host_visible = !region->owner->chip || machine.apu,
                      .device_memory = region->owner->chip && !machine.apu,
                      .fine_grained_host =
                          !region->owner->chip &&
                          !(region->pool_flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)};
  }
  pthread_mutex_unlock(&lock);
  return allowed;
}

bool memory_peek(const agent *gpu, uint64_t address, void *copy, size_t bytes) {
  window found = {.end = UINT64_MAX};
  bool is_readable =
      zone_of(address) == ZONE_NONE
          ? host_page_allows(address, false) && host_page_allows(address + bytes - 1, false)
          : window_find(gpu, address, BY_COPY, &found) && bytes <= found.end - address;
  if (is_readable)
    memcpy(copy, as_pointer(address + found.to_storage), bytes);
  return is_readable;
}

bool memory_is_hosts(const agent *gpu, uint64_t address) {
  window found;
  return zone_of(address) == ZONE_NONE ||
         (zone_of(address) == ZONE_VISIBLE && window_find(gpu, address, BY_COPY, &found) &&
          found.fine_grained_host);
}

typedef struct {
  uint64_t address, distance;
  const span *nearest;
} nearest_search;

static void visit(const void *node, VISIT order, void *closure) {
  (void)order;
  const span *each = *(const span *const *)node;
  nearest_search *search = closure;
  uint64_t address = search->address;
  uint64_t distance = address < each->start ? each->start - address
                      : address < each->end ? 0
                                            : address - each->end;
  // Just past a live span is an overrun, even if a freed neighbour starts there.
  bool better = distance < search->distance || (distance == search->distance && !each->freed);
  if (!search->nearest || better)
    *search = (nearest_search){address, distance, each};
}

static const span *nearest_span(const void *tree, uint64_t address) {
  nearest_search search = {.address = address};
  twalk_r(tree, visit, &search);
  return search.nearest;
}

static diagnosis relate(const char *name, uint64_t address, const span *to, const char *remark) {
  bool before = address < to->start;
  bool past = address >= to->end;
  uint64_t distance = before ? to->start - address : address - (past ? to->end : to->start);
  const char *where = before ? "before the start of" : past ? "past the end of" : "into";
  diagnosis result = {.name = name};
  snprintf(result.detail, sizeof result.detail,
           "%" PRIu64 " bytes %s the %" PRIu64 "-byte allocation at %#" PRIx64 "%s", distance,
           where, to->end - to->start, to->start, remark);
  return result;
}

static diagnosis diagnose_in_zone(const agent *agent, uint64_t address, accessor by) {
  const entry *holder = (const entry *)nearest_span(entries, address);
  if (!holder)
    return (diagnosis){"wild pointer", "in no allocation"};
  const span *near = &holder->span;
  if (holder == live_entry(address) && !may_access(agent, &holder->region))
    return relate("inaccessible memory", address, near,
                  ", for which hsa_amd_agents_allow_access has not named this GPU");
  if (holder->ranges && by == BY_KERNEL)
    near = nearest_span(holder->ranges, address);
  const char *freed = holder->region.kind == REGION_LOCKED ? ", which was unlocked" //
                                                           : ", which was freed";
  bool inside = address >= near->start && address < near->end;
  return relate(near->freed && inside ? "use after free" : "out of bounds", address, near,
                near->freed ? freed : "");
}

diagnosis diagnose_access(const agent *agent, uint64_t address, accessor by) {
  if (zone_of(address) != ZONE_NONE) {
    pthread_mutex_lock(&lock);
    diagnosis result = diagnose_in_zone(agent, address, by);
    pthread_mutex_unlock(&lock);
    return result;
  }
  if (address < GAP_BYTES)
    return (diagnosis){"null pointer", "null, or an offset from null"};
  if (junk_resembles(address))
    return (diagnosis){"uninitialised pointer", "the junk that fresh memory and registers hold"};
  if (!host_page_allows(address, false))
    return (diagnosis){"wild pointer", "in no allocation of the device or the host"};
  if (agent_shares_host_memory(agent))
    return (diagnosis){"read-only memory", "host memory that cannot be written"};
  return (diagnosis){"host pointer", "host memory that was never mapped to the device"};
}

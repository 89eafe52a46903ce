// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ranges, in a list: a program has few.
#include "memory/host_ranges.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct host_range {
  uint64_t start;
  window pages;
  agent_set accessible;
  LIST_ENTRY(host_range) link;
} host_range;

atomic_uint_fast64_t window_epoch;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, host_range) ranges; // guarded by lock

void host_range_add(uint64_t start, uint64_t bytes, bool coarse_grained, agent_set accessible) {
  host_range *added = allocate(sizeof *added);
  *added = (host_range){.start = start,
                        .pages = {start - start % PAGE_BYTES, roundup(start + bytes, PAGE_BYTES),
                                  .host_visible = true, .fine_grained_host = !coarse_grained},
                        .accessible = accessible};
  pthread_mutex_lock(&lock);
  LIST_INSERT_HEAD(&ranges, added, link);
  pthread_mutex_unlock(&lock);
  window_epoch++;
}

static host_range *starting_at(uint64_t start) {
  host_range *each;
  LIST_FOREACH(each, &ranges, link) {
    if (each->start == start)
      break;
  }
  return each;
}

bool host_range_set_accessible(uint64_t start, agent_set accessible) {
  pthread_mutex_lock(&lock);
  host_range *found = starting_at(start);
  if (found)
    found->accessible = accessible;
  pthread_mutex_unlock(&lock);
  window_epoch++;
  return found;
}

void host_range_remove(uint64_t start) {
  pthread_mutex_lock(&lock);
  host_range *found = starting_at(start);
  if (found)
    LIST_REMOVE(found, link);
  pthread_mutex_unlock(&lock);
  free(found);
  window_epoch++;
}

bool host_range_holds(uint64_t address) {
  pthread_mutex_lock(&lock);
  const host_range *each;
  LIST_FOREACH(each, &ranges, link) {
    if (address >= each->pages.start && address < each->pages.end)
      break;
  }
  pthread_mutex_unlock(&lock);
  return each;
}

// Of ranges that share the page, the one that reaches farthest.
bool host_range_find(const agent *agent, uint64_t address, window *found) {
  bool is_mapped = false;
  pthread_mutex_lock(&lock);
  const host_range *each;
  LIST_FOREACH(each, &ranges, link) {
    if ((each->accessible & agent_bit(agent)) && address >= each->pages.start &&
        each->pages.end > (is_mapped ? found->end : address)) {
      *found = each->pages;
      is_mapped = true;
    }
  }
  pthread_mutex_unlock(&lock);
  return is_mapped;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the list of libraries, and what they require.
#include "images/registry.h"

#include "support/array.h"
#include "support/process_state.h"
#include "support/report.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the list
static struct library *libraries;                        // oldest first
static _Atomic uint64_t newest_serial;
static _Atomic uint64_t requirements;

uint64_t newest_library_serial(void) { return newest_serial; }

// At exit libraries stay on the list, even one that an exit handler closes.
static bool is_gone(const struct library *library) {
  if (!process_is_exiting())
    return false;
  uintptr_t page = (uintptr_t)library->descriptor & -(uintptr_t)getpagesize();
  return msync((void *)page, 1, MS_ASYNC) != 0 && errno == ENOMEM;
}

const struct library *library_after(uint64_t serial) {
  pthread_mutex_lock(&lock);
  const struct library *library = libraries;
  while (library && (library->serial <= serial || is_gone(library)))
    library = library->next;
  pthread_mutex_unlock(&lock);
  return library;
}

void each_library(void (*callback)(const struct library *library, void *context), void *context) {
  pthread_mutex_lock(&lock);
  for (const struct library *library = libraries; library; library = library->next)
    if (!is_gone(library))
      callback(library, context);
  pthread_mutex_unlock(&lock);
}

bool registry_is_closed(void) { return newest_serial && !library_after(0); }

bool unified_memory_is_required(void) { return requirements & REQUIRES_UNIFIED_SHARED_MEMORY; }

void registry_require(uint64_t flags) { requirements |= flags; }

void registry_add(const struct library_descriptor *descriptor) {
  struct library *library = calloc(1, sizeof *library);
  if (!library) {
    out_of_host_memory();
    exit_with_failure(NULL);
  }
  library->descriptor = descriptor;
  size_t size = (uintptr_t)descriptor->entries_end - (uintptr_t)descriptor->entries_start;
  if (entry_table_parse(descriptor->entries_start, size, &library->entries) != STATUS_OK)
    library->damage = keep_failure_message();
  requirements |= library->entries.requirements;

  pthread_mutex_lock(&lock);
  struct library **link = &libraries;
  while (*link)
    link = &(*link)->next;
  *link = library;
  library->serial = ++newest_serial;
  pthread_mutex_unlock(&lock);
}

static struct library **link_to(const struct library_descriptor *descriptor) {
  struct library **link = &libraries;
  while (*link && (*link)->descriptor != descriptor)
    link = &(*link)->next;
  return link;
}

const struct library *registry_find(const struct library_descriptor *descriptor) {
  pthread_mutex_lock(&lock);
  const struct library *library = *link_to(descriptor);
  pthread_mutex_unlock(&lock);
  return library;
}

struct library *registry_take(const struct library_descriptor *descriptor) {
  pthread_mutex_lock(&lock);
  struct library **link = link_to(descriptor);
  struct library *library = *link;
  if (library)
    *link = library->next;
  pthread_mutex_unlock(&lock);
  return library;
}

void library_destroy(struct library *library) {
  free(library->entries.entries);
  free(library->damage);
  free(library);
}

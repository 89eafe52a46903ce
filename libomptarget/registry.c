// The entry points through which a library's constructor and exit handler announce its code.
#include "registry.h"

#include "array.h"
#include "image.h"
#include "lifetime.h"
#include "report.h"
#include "target_task.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the list
static struct library *libraries;                        // oldest first
static _Atomic uint64_t newest_serial;
static _Atomic uint64_t requirements;

uint64_t newest_library_serial(void) { return newest_serial; }

const struct library *library_after(uint64_t serial) {
  pthread_mutex_lock(&lock);
  const struct library *library = libraries;
  while (library && library->serial <= serial)
    library = library->next;
  pthread_mutex_unlock(&lock);
  return library;
}

void each_library(void (*visit)(const struct library *library, void *context), void *context) {
  pthread_mutex_lock(&lock);
  for (const struct library *library = libraries; library; library = library->next)
    visit(library, context);
  pthread_mutex_unlock(&lock);
}

bool registry_is_closed(void) { return newest_serial && !library_after(0); }

bool unified_memory_is_required(void) { return requirements & REQUIRES_UNIFIED_SHARED_MEMORY; }

EXPORT void __tgt_register_requires(int64_t flags) { requirements |= (uint64_t)flags; }

EXPORT void __tgt_register_lib(const struct library_descriptor *descriptor) {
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

static struct library *take_library(const struct library_descriptor *descriptor) {
  pthread_mutex_lock(&lock);
  struct library **link = &libraries;
  while (*link && (*link)->descriptor != descriptor)
    link = &(*link)->next;
  struct library *library = *link;
  if (library)
    *link = library->next;
  pthread_mutex_unlock(&lock);
  return library;
}

EXPORT void __tgt_unregister_lib(const struct library_descriptor *descriptor) {
  // At exit a library stays in memory, and later exit handlers may still run its kernels.
  if (process_is_exiting() || process_is_forked())
    return;
  finish_target_tasks();
  struct library *library = take_library(descriptor);
  if (!library)
    return;
  for (int number = 0; device_at(number); number++)
    images_drop(device_at(number), library);
  free(library->entries.entries);
  free(library->damage);
  free(library);
}

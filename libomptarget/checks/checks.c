// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Starts the checks, and takes the news that needs no verdict.
#include "checks/checks.h"

#include "checks/globals.h"
#include "support/process_state.h"

static void start(void) { findings_start(history_conclude); }

void checks_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

enum status checks_begin_construct(struct queue *queue, const char *place, bool lacks_names,
                                   const char **kept_place) {
  checks_start();
  checks_lock();
  if (lacks_names)
    findings_advise_debug_information();
  *kept_place = keep_text("%s", place);
  enum status status = globals_adopt(queue);
  checks_unlock();
  return status;
}

static void note_if_changed(struct mapping *mapping, void *time) {
  struct shadow *shadow = mapping->shadow;
  if (shadow && shadow->is_filled && !shadow->differs_since &&
      !shadow->history->is_copied_in_parts && shadow_differs_on_host(mapping))
    shadow->differs_since = *(uint64_t *)time;
}

uint64_t checks_note_task(void) {
  static uint64_t task_count;
  if (process_is_forked())
    return 0;
  checks_lock();
  uint64_t time = ++task_count;
  for (int number = 0; device_at(number); number++) {
    struct mapping_table *table = &device_at(number)->mappings;
    pthread_mutex_lock(&table->lock);
    mapping_table_each(table, note_if_changed, &time);
    pthread_mutex_unlock(&table->lock);
  }
  checks_unlock();
  return time;
}

void checks_note_exposure(struct mapping *mapping) {
  mapping->is_exposed = true;
  if (mapping->shadow)
    mapping->shadow->history->is_exposed = true;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One execution of a target construct or data directive, with its list items. map_enter.h,
// map_exit.h and map_update.h have the steps that map them.
#ifndef OMPWAVE_CONSTRUCT_H
#define OMPWAVE_CONSTRUCT_H

#include "mapping/call_site.h"
#include "mapping/copy_list.h"
#include "mapping/map_item.h"

struct construct {
  struct device *device;
  struct queue *queue;
  struct observed_region *observed; // may be null
  enum region_kind kind;
  struct call_site site;
  const char *checked_place; // null unless OMPWAVE_CHECK has maps
  struct map_item *items;
  size_t count;
  struct copy_list copies;

  uint64_t transaction;
  bool has_created;    // a mapping, or a private copy
  bool has_reattached; // a pointer without a new mapping, whose event others could follow
  bool in_place;       // the kernel uses its small maps in pinned memory
  struct arena *arena; // of its small maps; null if it has none
};

// Works on `queue`, which stays the caller's.
enum status construct_begin(struct construct *construct, enum region_kind kind, struct queue *queue,
                            const struct call_site *site, const struct map_arrays *arrays);
// The queue is idle.
void construct_end(struct construct *construct);
// Ends the program with this thread's failure message.
_Noreturn void construct_abort(struct construct *construct);

void note_mapping(const struct construct *construct, enum mapping_event event,
                  const struct map_item *item);

#endif

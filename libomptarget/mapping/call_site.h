// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where a construct comes from.
#ifndef OMPWAVE_CALL_SITE_H
#define OMPWAVE_CALL_SITE_H

#include "support/source_location.h"

#include <stdbool.h>
#include <stdint.h>

struct call_site {
  const char *location;
  const void *return_address;
  bool nowait;
  uint64_t task_time; // from checks_note_task, if it is a checked target task
  const char *kernel; // its name; null for a data directive
};

static inline struct place_text describe_site(const struct call_site *site) {
  return describe_place(site->location, site->kernel, site->return_address);
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps: what a construct, a target task or a routine tells it before anything else.
// mapping/check_copies.h and mapping/check_region.h hold the rules.
#ifndef OMPWAVE_CHECKS_H
#define OMPWAVE_CHECKS_H

#include "device/queue.h"
#include "support/settings.h"

static inline bool maps_are_checked(void) { return settings()->checks & CHECK_MAPS; }

// From now on the program ends with a summary of the findings, and fails if there are any.
void checks_start(void);

// Gives the text by which the checks know the construct's place.
enum status checks_begin_construct(struct queue *queue, const char *place, bool lacks_names,
                                   const char **kept_place);

// Notes which mappings the host has changed by the time that a target task is made, and returns
// that time.
uint64_t checks_note_task(void);

// With the table's lock: the program gets the mapping's device address.
void checks_note_exposure(struct mapping *mapping);

#endif

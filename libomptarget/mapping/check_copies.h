// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps, where a construct maps, copies and unmaps. check_region.h has the rest.
//
// A construct calls these only if it has a `checked_place`, and without the table's lock unless
// they say so.
#ifndef OMPWAVE_CHECK_COPIES_H
#define OMPWAVE_CHECK_COPIES_H

#include "mapping/construct.h"

// These enclose the making of the construct's copies, in the direction MAP_TO or MAP_FROM. The
// second waits for them.
enum status check_before_copies(struct construct *construct, int64_t direction);
enum status check_after_copies(struct construct *construct);

// After an update has looked up its items in that direction.
void check_update_presence(const struct construct *construct, int64_t direction);

// Before the mapping's storage goes.
void check_removal(const struct construct *construct, const struct mapping *mapping);

// With the table's lock: the item leaves a mapping that stays, and so is not copied back.
void check_vain_fetch(const struct construct *construct, const struct map_item *item);

#endif

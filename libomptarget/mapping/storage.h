// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives a new mapping its device storage, and takes it back.
#ifndef OMPWAVE_STORAGE_H
#define OMPWAVE_STORAGE_H

#include "mapping/construct.h"
#include "mapping/sharing.h"

// Makes `item->mapping`, with its storage, and enters it in no table.
enum status storage_create(struct construct *construct, struct map_item *item);
// Tells the observer of it, which needs the table's lock to be free.
void storage_announce(const struct construct *construct, const struct map_item *item);
// The mapping is in no table, and no queued work uses it.
void storage_destroy(const struct construct *construct, const struct map_item *item);

#endif

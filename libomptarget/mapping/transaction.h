// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How constructs share a device's mapping table.
//
// A construct goes through its items under the table's lock, in one transaction that changes each
// count at most once, and makes its copies outside the lock. Meanwhile other constructs wait for
// the mappings that it is filling or taking back, and for nothing else: never for its kernel.
#ifndef OMPWAVE_TRANSACTION_H
#define OMPWAVE_TRANSACTION_H

#include "mapping/construct.h"

// Takes the table's lock, and waits until no item touches an unsettled mapping.
void transaction_begin(struct construct *construct);
void transaction_end(struct construct *construct);
// Stamps the mapping, and has the queue follow the copies that are still filling it.
enum status transaction_touch(struct construct *construct, struct mapping *mapping);
// True the first time that this transaction asks for the item's count in its mapping.
bool transaction_takes_count(const struct construct *construct, const struct map_item *item,
                             enum mapping_count *count);

// Adds the part of the range that lies in the mapping to the construct's copies.
enum status plan_copy(struct construct *construct, struct mapping *mapping, char *host, size_t size,
                      const char *name, int64_t map_type);
// Makes them, without the lock, in the direction MAP_TO or MAP_FROM. They are complete after
// queue_wait.
enum status make_copies(struct construct *construct, int64_t direction);

#endif

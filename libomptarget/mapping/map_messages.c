// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Words the mistakes of map clauses.
#include "mapping/map_messages.h"

#include "support/source_location.h"

enum status fail_extension(const struct construct *construct, const struct map_item *item,
                           const struct mapping *mapping) {
  return fail("the map of %s extends %s, which is already mapped on device %d%s",
              describe_variable(item->name, item->begin, item->size).text,
              describe_variable(mapping->name, mapping->host, mapping->size).text,
              construct->device->number, naming_advice(construct->site.location));
}

enum status fail_not_present(const struct construct *construct, const struct map_item *item) {
  return fail("%s must be present on device %d, but is not mapped there%s",
              describe_variable(item->name, item->begin, item->size).text,
              construct->device->number, naming_advice(construct->site.location));
}

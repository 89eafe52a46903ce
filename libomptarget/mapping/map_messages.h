// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The words for the mistakes that a map clause can make.
#ifndef OMPWAVE_MAP_MESSAGES_H
#define OMPWAVE_MAP_MESSAGES_H

#include "mapping/construct.h"

enum status fail_extension(const struct construct *construct, const struct map_item *item,
                           const struct mapping *mapping);
enum status fail_not_present(const struct construct *construct, const struct map_item *item);

#endif

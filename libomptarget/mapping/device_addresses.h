// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Catches a list item whose address is a device's, before the runtime would touch it on the host.
#ifndef OMPWAVE_DEVICE_ADDRESSES_H
#define OMPWAVE_DEVICE_ADDRESSES_H

#include "device/device.h"
#include "mapping/call_site.h"
#include "mapping/map_item.h"
#include "observe/events.h"

// Ends the program if the construct would copy such an item, or hand it to a mapper. Otherwise the
// item does nothing that was meant, and gets a warning, once.
void refuse_device_address(struct device *device, enum region_kind kind,
                           const struct call_site *site, const struct map_item *item,
                           bool has_mapper);

#endif

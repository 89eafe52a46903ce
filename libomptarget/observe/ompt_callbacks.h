// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The listener that calls an OMPT tool.
#ifndef OMPWAVE_OMPT_CALLBACKS_H
#define OMPWAVE_OMPT_CALLBACKS_H

#include "observe/records.h"

void tool_connect(void);
bool tool_listens(void);
void tool_device_start(int device, const struct device_properties *properties);
void tool_device_end(int device);
void tool_image_load(int device, struct image_bytes image);
void tool_image_unload(int device, struct image_bytes image);
void tool_region_begin(struct observed_region *region);
void tool_region_end(struct observed_region *region);
void tool_operation(struct observed_operation *operation, ompt_scope_endpoint_t endpoint);

#endif

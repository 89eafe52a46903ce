// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The `declare target` variables of a device, which no construct maps. The caller holds the checks'
// lock.
#ifndef OMPWAVE_CHECKS_GLOBALS_H
#define OMPWAVE_CHECKS_GLOBALS_H

#include "checks/shadow.h"

// Gives a shadow to those of each image that is new.
enum status globals_adopt(struct queue *queue);

// Whether `holds` is true of the view of any of them.
enum status globals_any(struct queue *queue,
                        bool (*holds)(const struct view *view, const void *context),
                        const void *context, bool *answer);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The step that maps a construct's items on entry.
#ifndef OMPWAVE_MAP_ENTER_H
#define OMPWAVE_MAP_ENTER_H

#include "mapping/construct.h"

// In a target region the copies are only queued; otherwise they are complete on return.
enum status map_enter(struct construct *construct);

#endif

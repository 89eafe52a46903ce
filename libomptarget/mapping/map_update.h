// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The step behind `target update`.
#ifndef OMPWAVE_MAP_UPDATE_H
#define OMPWAVE_MAP_UPDATE_H

#include "mapping/construct.h"

// The copies are complete on return.
enum status map_update(struct construct *construct);

#endif

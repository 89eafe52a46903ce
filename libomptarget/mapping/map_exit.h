// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The step that unmaps a construct's items on exit.
#ifndef OMPWAVE_MAP_EXIT_H
#define OMPWAVE_MAP_EXIT_H

#include "mapping/construct.h"

// For a target region, after its launch: queues a copy of the small results, which map_exit uses if
// no other construct has touched them, so that one wait serves the kernel and the copy.
enum status map_prefetch(struct construct *construct);

// The copies are complete on return.
enum status map_exit(struct construct *construct);

#endif

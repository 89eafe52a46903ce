// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps, around a target region's kernel. check_copies.h has the rest.
//
// A region calls these only if it has a `checked_place`, and without the table's lock.
#ifndef OMPWAVE_CHECK_REGION_H
#define OMPWAVE_CHECK_REGION_H

#include "mapping/construct.h"

// What the first function leaves for the second.
struct region_check {
  uint64_t output_count;
  bool has_unseen_result;
  bool uses_unfetched_change;
};

// The region's items are mapped.
enum status check_before_kernel(const struct construct *construct, struct region_check *check);
// Waits for the kernel.
enum status check_after_kernel(const struct construct *construct, struct region_check *check);

#endif

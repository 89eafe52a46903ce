// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Atomic operations on objects of any size.
#ifndef OMPWAVE_WIDE_ATOMICS_H
#define OMPWAVE_WIDE_ATOMICS_H

#include "target_common.h"

struct access {
  char *object;
  size_t size;
  const char *expected; // null to write whatever the object holds
  const char *desired;  // null to only read
  char *old;            // null if it is not wanted; it may be `expected` or `desired`
};

// Whether the object held what was expected. It is as strong as the strongest memory order.
DEVICE bool __ompwave_access_atomically(struct access access);

#endif

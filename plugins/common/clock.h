// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's clock, in the unit of struct work_times.
#ifndef OMPWAVE_CLOCK_H
#define OMPWAVE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t monotonic_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif

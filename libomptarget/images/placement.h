// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Learns, for one kernel, whether its small maps should stay in pinned host memory. That saves a
// copy each way, but each access crosses the bus, so it pays only for a short kernel that touches
// them little.
#ifndef OMPWAVE_PLACEMENT_H
#define OMPWAVE_PLACEMENT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// Times are nanoseconds for a whole region. A scale is the number of binary digits in the numbers
// that may tell how much work a launch has.
struct placement {
  pthread_mutex_t lock; // guards the rest
  uint32_t scale;       // of the runs that proved short
  uint32_t short_runs;  // in a row, with device memory
  int64_t device_time;  // of the fastest of them
  int64_t credit;       // the time that running in place has saved; negative if it has cost time
  bool has_lost;        // the last run in place was slower than `device_time`
};
#define PLACEMENT_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER}

bool placement_prefers_in_place(struct placement *placement, uint32_t scale);
void placement_record(struct placement *placement, uint32_t scale, bool in_place, int64_t time);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One kernel, copy or barrier in flight, with the signal that falls to zero when it is done.
//
// A signal may be set to one again only when no packet or copy can still be watching it. So work is
// counted: its queue, each event that stands for it, and each later work that awaits it hold it.
#ifndef OMPWAVE_WORK_H
#define OMPWAVE_WORK_H

#include "plugin.h"
#include "rocr.h"

// The work before it on its queue, and that of an event.
enum { MAX_AWAITED = 2 };

struct work_plan {
  const struct plugin_device *device;
  const struct plugin_kernel *kernel; // null for a copy or a barrier
  const hsa_queue_t *aql;             // null for a copy
  struct work *awaited[MAX_AWAITED];  // any may be null
  struct work_times *times;
};

struct copy {
  void *to;
  hsa_agent_t to_agent;
  const void *from;
  hsa_agent_t from_agent;
  size_t size;
};

struct work {
  hsa_signal_t signal;
  struct work_plan plan;
  struct copy copy;
  _Atomic bool is_held;   // see held_copy.h, whose lock guards the next
  struct work *next_held; // the copy behind this one, which is released with it
  struct work *gate;      // the work at whose end ROCr's thread releases this copy
  hsa_status_t refusal;   // ROCr's answer to a copy that was held; set before the signal falls
  int holders;            // guarded by the lock in work.c, as are changes to `plan`
  struct work *next_free; // likewise
  struct work *next_made; // likewise
};

// The caller holds the work, and ends it once it is done or if it could not be submitted.
enum status begin_work(const struct work_plan *plan, struct work **work);
void end_work(struct work *work);

bool work_is_done(const struct work *work);
enum status wait_for_work(const struct work *work);
// Fills in the plan's `times`, if it has any, for work that is done.
enum status read_work_times(const struct work *work);

// A slot that several threads use. `hold_work_in` gives what it holds, which the caller must drop.
void put_work_in(struct work **slot, struct work *work);
struct work *hold_work_in(struct work *const *slot);
struct work *hold_work(struct work *work);
void drop_work(struct work *work);

// Adds as suspects the kernels that have been free to start and have not ended, on `aql` or, if
// that is null, anywhere on the device.
void find_running_kernels(const struct plugin_device *device, const hsa_queue_t *aql,
                          struct device_fault *fault);

#endif

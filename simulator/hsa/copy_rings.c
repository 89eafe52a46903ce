// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rings of copies, as engines of the scheduler.
#include "hsa/copy_rings.h"

#include "gpu/scheduler.h"

#include <pthread.h>
#include <stdlib.h>

// A copy to another GPU leaves by the same ring as one to the host.
typedef enum { INWARD, OUTWARD, WITHIN, DIRECTIONS } direction;

typedef struct {
  copy_engine engine; // first
  const agent *owner; // null until the ring is first used
  STAILQ_HEAD(, copy) jobs;
} ring;

// Guards the rings. It may be taken under the scheduler's lock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ring rings[1 + MAX_GPUS][DIRECTIONS];

static bool head_is_ready(copy_engine *engine) {
  pthread_mutex_lock(&lock);
  const copy *job = STAILQ_FIRST(&((ring *)engine)->jobs);
  pthread_mutex_unlock(&lock);
  for (uint32_t i = 0; job && i < job->dependency_count; i++)
    if (signal_await_on_gpu(job->dependencies[i]))
      return false;
  return job;
}

static void copy_head(copy_engine *engine) {
  ring *self = (ring *)engine;
  pthread_mutex_lock(&lock);
  copy *job = STAILQ_FIRST(&self->jobs);
  STAILQ_REMOVE_HEAD(&self->jobs, link);
  pthread_mutex_unlock(&lock);
  uint64_t start = now_ticks();
  if (copy_bytes(self->owner, job->destination, job->source, job->bytes)) {
    if (job->timed) {
      job->completion->shared.start_ts = start;
      job->completion->shared.end_ts = now_ticks();
    }
    job->completion->timed_copy = job->timed;
    signal_complete(job->completion);
  }
  free(job);
}

void copy_rings_add(const agent *to, const agent *from, copy *job) {
  const agent *owner = from->chip ? from : to;
  ring *chosen = &rings[owner->node][from == to ? WITHIN : owner == to ? INWARD : OUTWARD];
  pthread_mutex_lock(&lock);
  bool is_new = !chosen->owner;
  if (is_new)
    *chosen = (ring){{.is_ready = head_is_ready, .advance = copy_head},
                     owner,
                     STAILQ_HEAD_INITIALIZER(chosen->jobs)};
  STAILQ_INSERT_TAIL(&chosen->jobs, job, link);
  pthread_mutex_unlock(&lock);
  if (is_new)
    scheduler_add_engine(&chosen->engine);
  scheduler_wake();
}

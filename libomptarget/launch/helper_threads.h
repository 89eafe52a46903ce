// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The threads that run target tasks. Each starts when a job finds none idle.
#ifndef OMPWAVE_HELPER_THREADS_H
#define OMPWAVE_HELPER_THREADS_H

#include <stdint.h>
#include <sys/queue.h>

struct job {
  void (*run)(struct job *job, int32_t thread); // `thread` is libomp's number for the helper
  STAILQ_ENTRY(job) next;
};

// Jobs start in the order of these calls. Ends the program if there can be no helper at all.
void helpers_run(struct job *job);

// Waits for the jobs, and ends the threads.
void helpers_end(void);

#endif

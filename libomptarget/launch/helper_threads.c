// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the helper threads and their queue of jobs.
#include "launch/helper_threads.h"

#include "launch/libomp.h"
#include "ompwave/status.h"
#include "support/report.h"
#include "support/settings.h"

#include <omp.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards all of these
static pthread_cond_t has_news = PTHREAD_COND_INITIALIZER;
static STAILQ_HEAD(, job) jobs = STAILQ_HEAD_INITIALIZER(jobs);
static unsigned job_count, idle_count, helper_count;
static pthread_t helpers[MOST_HELPER_THREADS];
static bool is_ending;

// Null when the thread is to end.
static struct job *take_job(void) {
  pthread_mutex_lock(&lock);
  idle_count++;
  while (job_count == 0 && !is_ending)
    pthread_cond_wait(&has_news, &lock);
  idle_count--;
  struct job *job = STAILQ_FIRST(&jobs);
  if (job) {
    STAILQ_REMOVE_HEAD(&jobs, next);
    job_count--;
  }
  pthread_mutex_unlock(&lock);
  return job;
}

static void *run_jobs(void *unused) {
  int32_t thread = __kmpc_global_thread_num(&runtime_ident);
  // Under OMP_PROC_BIND it would otherwise share its creator's core.
  kmp_set_thread_affinity_mask_initial();
  for (struct job *job; (job = take_job());)
    job->run(job, thread);
  return unused;
}

// A region that falls back to the host runs on this stack, so OMP_STACKSIZE applies.
static void start_helper(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kmp_get_stacksize_s());
  int error = pthread_create(&helpers[helper_count], &attributes, run_jobs, NULL);
  pthread_attr_destroy(&attributes);
  if (!error)
    helper_count++;
  if (helper_count == 0) {
    fail("cannot start a thread for target tasks: %s", strerror(error));
    exit_with_failure(NULL);
  }
}

void helpers_run(struct job *job) {
  pthread_mutex_lock(&lock);
  STAILQ_INSERT_TAIL(&jobs, job, next);
  if (++job_count > idle_count && helper_count < settings()->helper_threads)
    start_helper();
  pthread_mutex_unlock(&lock);
  pthread_cond_signal(&has_news);
}

void helpers_end(void) {
  pthread_mutex_lock(&lock);
  is_ending = true;
  pthread_cond_broadcast(&has_news);
  while (helper_count) {
    pthread_t helper = helpers[--helper_count];
    pthread_mutex_unlock(&lock);
    pthread_join(helper, NULL);
    pthread_mutex_lock(&lock);
  }
  is_ending = false;
  pthread_mutex_unlock(&lock);
}

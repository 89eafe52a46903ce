// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sixteen host threads run a seeded mix of regions on data that they share. No update is lost,
// nothing stays mapped, and the second half of the run takes no more host memory.
//
// RUN: %compile
// RUN: env OMPWAVE_SMALL_MAPS=device %t 1600
// RUN: env OMPWAVE_SMALL_MAPS=host %t 1600
// RUN: %if full || gpu %{ %t 100000 %}
// TIMEOUT: 900
#include "check.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 16, COUNTERS = 3, LARGE = 6000, KINDS = 6 };

// Small enough to be packed, and too large for that.
static struct tally {
  int counts[2];
  int *large;
} tallies[COUNTERS];
static int large[COUNTERS][LARGE];

struct worker {
  pthread_t thread;
  unsigned seed;
  int regions, small_updates[COUNTERS], large_updates[COUNTERS], errors;
};

static void count_small(struct worker *worker, int k) {
  struct tally *tally = &tallies[k];
  int stale = 0;
#pragma omp target map(tally[0 : 1], stale)
  {
#pragma omp atomic
    tally->counts[0]++;
    stale = tally->counts[1] != k;
  }
  worker->small_updates[k]++;
  worker->errors += stale;
}

static void count_large(struct worker *worker, int k) {
  struct tally *tally = &tallies[k];
  int stale = 0;
#pragma omp target map(tally[0 : 1], tally->large[0 : LARGE], stale)
  {
#pragma omp atomic
    tally->large[0]++;
    stale = tally->large[LARGE - 1] != k;
  }
  worker->large_updates[k]++;
  worker->errors += stale;
}

static void count_in_data_region(struct worker *worker, int k) {
  struct tally *tally = &tallies[k];
#pragma omp target data map(tally[0 : 1])
  count_small(worker, k);
}

static void reduce(struct worker *worker, int k) {
  int sum = 0, own[2] = {k, 1};
#pragma omp target teams distribute num_teams(2) thread_limit(1) reduction(+ : sum)                \
    firstprivate(own)
  for (int i = 0; i < 2; i++)
    sum += own[i];
  worker->errors += sum != k + 1;
}

static void chain(struct worker *worker, int k) {
  int own[4] = {k};
#pragma omp target enter data map(to : own) nowait depend(out : own)
  for (int i = 0; i < 2; i++) {
#pragma omp target nowait depend(inout : own)
    own[0]++;
  }
#pragma omp target exit data map(from : own) depend(in : own)
  worker->errors += own[0] != k + 2;
}

static void copy(struct worker *worker, int k) {
  int device = omp_get_default_device(), host = omp_get_initial_device(), result = 0;
  int *block = omp_target_alloc(sizeof k << k, device);
  omp_target_memcpy(block, &k, sizeof k, 0, 0, device, host);
#pragma omp target is_device_ptr(block)
  ++*block;
  omp_target_memcpy(&result, block, sizeof k, 0, 0, host, device);
  omp_target_free(block, device);
  worker->errors += result != k + 1;
}

static pthread_barrier_t halfway;

static void *work(void *argument) {
  static void (*const kinds[KINDS])(struct worker *, int) = {
      count_small, count_large, count_in_data_region, reduce, chain, copy};
  struct worker *worker = argument;
  for (int half = 0; half < 2; half++) {
    for (int i = 0; i < worker->regions / 2; i++)
      kinds[rand_r(&worker->seed) % KINDS](worker, rand_r(&worker->seed) % COUNTERS);
    pthread_barrier_wait(&halfway);
    pthread_barrier_wait(&halfway);
  }
  return NULL;
}

static long long heap_when_all_pause(void) {
  pthread_barrier_wait(&halfway);
  long long used = (long long)mallinfo2().uordblks;
  pthread_barrier_wait(&halfway);
  return used;
}

int main(int count, char **arguments) {
  static struct worker workers[THREADS];
  int regions = (int)strtol(arguments[count - 1], NULL, 10);
  for (int k = 0; k < COUNTERS; k++) {
    tallies[k] = (struct tally){{0, k}, large[k]};
    large[k][LARGE - 1] = k;
  }
  pthread_barrier_init(&halfway, NULL, THREADS + 1);
  for (int t = 0; t < THREADS; t++) {
    workers[t] = (struct worker){.seed = t, .regions = regions / THREADS};
    pthread_create(&workers[t].thread, NULL, work, &workers[t]);
  }
  long long first = heap_when_all_pause(), second = heap_when_all_pause();
  // A few more queues may have come; a leak of one block in each of 10^5 regions is more than this.
  printf("the heap grew by %lld bytes\n", second - first);
  EXPECT(second - first < 1 << 20);

  int small_updates[COUNTERS] = {0}, large_updates[COUNTERS] = {0};
  for (int t = 0; t < THREADS; t++) {
    pthread_join(workers[t].thread, NULL);
    EXPECT_EQ(workers[t].errors, 0);
    for (int k = 0; k < COUNTERS; k++) {
      small_updates[k] += workers[t].small_updates[k];
      large_updates[k] += workers[t].large_updates[k];
    }
  }
  for (int k = 0; k < COUNTERS; k++) {
    EXPECT_EQ(tallies[k].counts[0], small_updates[k]);
    EXPECT_EQ(large[k][0], large_updates[k]);
    EXPECT(tallies[k].large == large[k]);
    EXPECT(!omp_target_is_present(&tallies[k], 0) && !omp_target_is_present(large[k], 0));
  }
  return finish_on_device();
}

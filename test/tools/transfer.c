// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Staged copies are right even on a queue that runs nothing until it is waited for, which exposes a
// buffer that is reused too early. Worker threads are for large copies only, and survive a fork.
//
// RUN: %cc %s %root/libomptarget/device/{transfer,parallel_copy,pool}.c %root/plugins/common/status.c \
// RUN:   %root/libomptarget/support/device_ranges.c \
// RUN:   -o %t && env TSAN_OPTIONS=die_after_fork=0 %t
#include "device/transfer.h"

#include "Inputs/counting-driver.h"
#include "check.h"

#include <glob.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LARGEST (37 * MIB + 5)

struct plugin_event {
  size_t position;
};

static struct copy {
  void *to;
  const void *from;
  size_t size;
  struct work_times *times;
} copies[4096];
static size_t queued, done, waits;
static char *source, *on_device, *result, *pinned;

static enum status run_until(size_t position) {
  waits++;
  for (; done < position; done++) {
    memcpy(copies[done].to, copies[done].from, copies[done].size);
    if (copies[done].times)
      *copies[done].times = (struct work_times){done, done + 1};
  }
  return STATUS_OK;
}

static enum status enqueue(struct plugin_queue *queue, void *to, const void *from, size_t size,
                           struct work_times *times) {
  (void)queue;
  copies[queued++] = (struct copy){to, from, size, times};
  return STATUS_OK;
}

static enum status wait_queue(struct plugin_queue *queue) {
  (void)queue;
  return run_until(queued);
}

static enum status create_event(struct plugin_device *device, struct plugin_event **event) {
  (void)device;
  *event = malloc(sizeof **event);
  return STATUS_OK;
}

static enum status record_event(struct plugin_queue *queue, struct plugin_event *event) {
  (void)queue;
  event->position = queued;
  return STATUS_OK;
}

static enum status wait_event(struct plugin_event *event) { return run_until(event->position); }

static void destroy_event(struct plugin_event *event) { free(event); }

static void *pinned_alias(struct plugin_device *device, const void *address, size_t size) {
  (void)device, (void)size;
  return address == pinned ? pinned : NULL;
}

static size_t worker_count(void) {
  glob_t threads;
  size_t count = 0;
  glob("/proc/self/task/*/comm", 0, NULL, &threads);
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    char name[32];
    FILE *file = fopen(threads.gl_pathv[i], "r");
    count += fgets(name, sizeof name, file) && strcmp(name, "ompwave-copy\n") == 0;
    fclose(file);
  }
  globfree(&threads);
  return count;
}

// Sends `count` arrays of `size` bytes one after another, then fetches them as one.
static void round_trip(struct transfer *transfer, size_t size, size_t count) {
  static size_t shift;
  const char *from = source + ++shift;
  result[size * count] = 1;
  for (size_t i = 0; i < count; i++)
    EXPECT_EQ(transfer_to_device(transfer, on_device + i * size, from + i * size, size, NULL),
              STATUS_OK);
  EXPECT_EQ(transfer_to_host(transfer, result, on_device, size * count, NULL), STATUS_OK);
  EXPECT(memcmp(result, from, size * count) == 0);
  EXPECT_EQ(result[size * count], 1);
}

static void pinned_memory_goes_directly(struct transfer *transfer) {
  size_t first = queued, waits_before = waits;
  pinned = result;
  EXPECT_EQ(transfer_to_device(transfer, on_device, pinned, LARGEST, NULL), STATUS_OK);
  EXPECT_EQ(transfer_to_host(transfer, pinned, on_device, LARGEST, NULL), STATUS_OK);
  EXPECT(queued == first + 2 && copies[first].from == pinned && copies[first + 1].to == pinned);
  EXPECT_EQ(waits, waits_before);
  pinned = NULL;
}

static void times_span_all_pieces(struct transfer *transfer) {
  struct work_times there, back;
  size_t first = queued;
  EXPECT_EQ(transfer_to_device(transfer, on_device, source, MIB, &there), STATUS_OK);
  EXPECT_EQ(transfer_to_host(transfer, result, on_device, MIB, &back), STATUS_OK);
  EXPECT(queued > first + 2);
  EXPECT(there.start == first && there.end == back.start && back.end == queued);
}

static void child_copies_and_exits(struct transfer *transfer) {
  int status = -1;
  if (fork() == 0) {
    round_trip(transfer, 8 * MIB, 1);
    exit(finish());
  }
  wait(&status);
  EXPECT_EQ(status, 0);
}

int main(void) {
  static const struct plugin plugin = {
      COUNTING_DRIVER,          .pinned_alias = pinned_alias,   .copy_to_device = enqueue,
      .copy_to_host = enqueue,  .wait_queue = wait_queue,       .create_event = create_event,
      .wait_event = wait_event, .destroy_event = destroy_event, .record_event = record_event};
  source = malloc(LARGEST + KIB);
  on_device = malloc(LARGEST);
  result = malloc(LARGEST + 1);
  for (size_t i = 0; i < LARGEST + KIB; i++)
    source[i] = (char)(i * 2654435761U >> 21);
  struct pool *pool;
  static struct transfer *transfer; // like its queue, it lasts as long as the process
  EXPECT_EQ(pool_create(&plugin, NULL, MEMORY_PINNED, 0, &pool), STATUS_OK);
  EXPECT_EQ(transfer_create(&plugin, NULL, NULL, pool, &transfer), STATUS_OK);

  driver.capacity = 0;
  EXPECT_EQ(transfer_to_device(transfer, on_device, source, 1, NULL), STATUS_NO_MEMORY);
  driver.capacity = SIZE_MAX;

  round_trip(transfer, 0, 1);
  round_trip(transfer, 1000, 100);
  EXPECT_EQ(waits, 1);
  round_trip(transfer, 3 * MIB + 1, 1);
  EXPECT_EQ(driver.allocations, 1);
  EXPECT_EQ(worker_count(), 0);

  round_trip(transfer, 4 * MIB, 1);
  round_trip(transfer, 300001, 120);
  round_trip(transfer, 5 * MIB - 1, 7);
  transfer_queue_idle(transfer);
  size_t allocations = driver.allocations;
  round_trip(transfer, LARGEST, 1);
  EXPECT_EQ(driver.allocations, allocations);
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  EXPECT_EQ(worker_count() > 0, CPU_COUNT(&cpus) > 1);

  pinned_memory_goes_directly(transfer);
  times_span_all_pieces(transfer);
  child_copies_and_exits(transfer);
  transfer_queue_idle(transfer);
  pool_trim(pool);
  EXPECT_EQ(driver.held, 0);
  pool_destroy(pool);
  return finish();
}

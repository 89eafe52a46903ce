// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Events, on futexes.
#include "support/event.h"

#include <dirent.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Longer than it takes to wake a thread on another core.
#define SPIN_NS (50 * MICROSECOND)

enum { MAX_SPINS_SKIPPED = 127 };

static struct {
  _Alignas(64) atomic_uint sequence;
  atomic_uint sleepers;
} events[EVENT_COUNT];

uint32_t event_sample(event which) { return events[which].sequence; }

// A spin saves a small launch most of its time, but is wasted on a long kernel or a busy machine.
// So each that fails doubles the number of waits that go without one.
static bool spin(event which, uint32_t sample) {
  static _Thread_local unsigned penalty, skips_left;
  if (skips_left) {
    skips_left--;
    return false;
  }
  for (uint64_t end = now_ns() + SPIN_NS; now_ns() < end;)
    if (events[which].sequence != sample) {
      penalty /= 2;
      return true;
    }
  skips_left = penalty = MIN(2 * penalty + 1, MAX_SPINS_SKIPPED);
  return false;
}

void event_wait(event which, uint32_t sample, uint64_t timeout_ns) {
  if (events[which].sequence != sample || (timeout_ns > SPIN_NS && spin(which, sample)))
    return;
  struct timespec timeout = {(time_t)(timeout_ns / SECOND), (long)(timeout_ns % SECOND)};
  events[which].sleepers++;
  syscall(SYS_futex, &events[which].sequence, FUTEX_WAIT_PRIVATE, sample,
          timeout_ns == FOREVER ? NULL : &timeout);
  events[which].sleepers--;
}

static void notify(event which, int count) {
  events[which].sequence++;
  if (events[which].sleepers)
    syscall(SYS_futex, &events[which].sequence, FUTEX_WAKE_PRIVATE, count);
}

void event_notify_one(event which) { notify(which, 1); }
void event_notify_all(event which) { notify(which, INT_MAX); }

static bool thread_is_blocked(long thread) {
  char text[256];
  snprintf(text, sizeof text, "/proc/self/task/%ld/syscall", thread);
  FILE *file = fopen(text, "re");
  if (!file)
    return false;
  char *rest = fgets(text, sizeof text, file);
  fclose(file);
  if (!rest || strtol(rest, &rest, 10) != SYS_futex)
    return false;
  enum { WORD, OPERATION, VALUE, TIMEOUT, ARGUMENTS };
  uint64_t argument[ARGUMENTS];
  for (int i = 0; i < ARGUMENTS; i++)
    argument[i] = strtoull(rest, &rest, 16);
  return !argument[TIMEOUT] || argument[WORD] - as_address(events) < sizeof events;
}

bool other_threads_are_blocked(void) {
  DIR *threads = opendir("/proc/self/task");
  if (!threads)
    return false;
  bool blocked = true;
  for (const struct dirent *entry; blocked && (entry = readdir(threads));) {
    long thread = strtol(entry->d_name, NULL, 10);
    blocked = !thread || thread == gettid() || thread_is_blocked(thread);
  }
  closedir(threads);
  return blocked;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A detached task holds back its successors, and whatever waits for it, until its event is
// fulfilled. A wait that can never end is reported.
// RUN: %compile -Wno-uninitialized && %t
// RUN: not %t never 2>&1 | FileCheck %s
// FULL-SWEEP: clang
// TIDY: -Wno-uninitialized
// CHECK: ompwave: {{.*}}the only thread waits for a detached task whose event is not fulfilled
#include "check.h"

static void fulfilled_by_a_later_task(int is_fulfilled) {
#pragma omp target
  {
    int x = 0, y = 0, unrelated = 0;
    omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : x) shared(x)
    x = 1;
#pragma omp task depend(in : x) depend(out : y) shared(x, y)
    y = x;
#pragma omp task depend(inout : y) shared(y)
    y *= 10;
#pragma omp task depend(out : unrelated) shared(x)
    if (is_fulfilled) {
      x += 1;
      omp_fulfill_event(event);
    }
#pragma omp taskwait
    EXPECT_EQ(y, 20);
  }
}

enum wait { TASKWAIT, TASKGROUP, BARRIER, END_OF_REGION };

#pragma omp begin declare target
static void detach_and_follow(omp_event_handle_t *mailbox, int *value) {
  omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : value[0])
  *value = 1;
#pragma omp task depend(inout : value[0])
  *value *= 10;
#pragma omp flush
#pragma omp atomic write
  *mailbox = event;
}
#pragma omp end declare target

static void fulfilled_by_another_thread(enum wait wait) {
  int value = 0;
  omp_event_handle_t mailbox = 0;
#pragma omp target parallel map(value, mailbox)
  {
    if (omp_get_thread_num() == 1) {
      omp_event_handle_t event = 0;
      while (!event) {
#pragma omp atomic read
        event = mailbox;
      }
#pragma omp flush
      value += 1;
      omp_fulfill_event(event);
    } else if (omp_get_thread_num() == 0 && wait == TASKGROUP) {
#pragma omp taskgroup
#pragma omp task
      detach_and_follow(&mailbox, &value);
      EXPECT_EQ(value, 20);
    } else if (omp_get_thread_num() == 0) {
      detach_and_follow(&mailbox, &value);
      if (wait == TASKWAIT) {
#pragma omp taskwait
        EXPECT_EQ(value, 20);
      }
    }
    if (wait == BARRIER) {
#pragma omp barrier
      EXPECT_EQ(value, 20);
    }
  }
  EXPECT_EQ(value, 20);
}

int main(int argc, char **argv) {
  (void)argv;
  fulfilled_by_a_later_task(argc == 1);
  for (enum wait wait = TASKWAIT; wait <= END_OF_REGION; wait++)
    fulfilled_by_another_thread(wait);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The threads of a kernel that is one parallel region share the variables of target and teams.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

enum { THREADS = 70 };

static void reduction_then_use() {
  int sum = 5, seen[THREADS];
#pragma omp target map(from : seen)
#pragma omp parallel num_threads(THREADS)
  {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 100; i++)
      sum += i;
    seen[omp_get_thread_num()] = sum;
  }
  for (int value : seen)
    EXPECT_EQ(value, 4955);
}

// The second array is beyond what goes to LDS.
static void arrays_of_each_team() {
  int small[THREADS], large[2100] = {7};
#pragma omp target teams num_teams(3) thread_limit(THREADS) private(small) firstprivate(large)
#pragma omp parallel
  {
    int me = omp_get_thread_num(), other = THREADS - 1 - me, team = omp_get_team_num();
    small[me] = large[2000 + me] = team * 100 + me;
#pragma omp barrier
    EXPECT_EQ(omp_get_num_threads(), THREADS);
    EXPECT_EQ(small[other] + large[2000 + other] + large[0], 2 * (team * 100 + other) + 7);
  }
}

static void copies_of_a_teams_reduction() {
  int count = 0, flags[4] = {0}, *section = flags, slot[100] = {0};
#pragma omp target teams num_teams(1) reduction(+ : count, section[1 : 2]) map(slot)
#pragma omp distribute parallel for
  for (int i = 0; i < 100; i++) {
    int mine;
#pragma omp atomic capture
    mine = count++;
    slot[mine]++;
#pragma omp atomic write
    section[1 + i % 2] = 3;
  }
  EXPECT_EQ(count, 100);
  EXPECT(flags[0] == 0 && flags[1] == 3 && flags[2] == 3 && flags[3] == 0);
  for (int value : slot)
    EXPECT_EQ(value, 1);
}

struct Stack {
  int items[THREADS], *top;
  Stack() : top(items) {}
  void push(int item) { *top++ = item; }
};

static void object_that_points_into_itself() {
  Stack stack;
#pragma omp target private(stack)
#pragma omp parallel num_threads(THREADS)
  {
#pragma omp critical
    stack.push(1);
#pragma omp barrier
    EXPECT_EQ(stack.top - stack.items, THREADS);
  }
}

static void through_a_reference_and_a_closure(int &message) {
#pragma omp target firstprivate(message)
#pragma omp parallel num_threads(THREADS)
  {
    auto send = [&](int value) { message += value; };
    if (omp_get_thread_num() == THREADS - 1)
      send(41);
#pragma omp barrier
    EXPECT_EQ(message, 42);
  }
}

static void from_chunk_to_chunk() {
  int count = 0, seen[4];
#pragma omp target teams num_teams(1) firstprivate(count) map(from : seen)
#pragma omp distribute parallel for dist_schedule(static, 4)
  for (int i = 0; i < 16; i++)
    if (i % 4 == i / 4)
      seen[i / 4] = ++count;
  EXPECT_EQ(seen[0] + seen[1] + seen[2] + seen[3], 10);
}

int main() {
  int message = 1;
  reduction_then_use();
  arrays_of_each_team();
  copies_of_a_teams_reduction();
  object_that_points_into_itself();
  through_a_reference_and_a_closure(message);
  from_chunk_to_chunk();
  return finish_on_device();
}

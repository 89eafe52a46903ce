// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Variables that clang takes off the stack stay intact at any size and depth, from each of the
// three tiers, with fewer and with more compute units than MAX_SM.
// RUN: %compile-O0-and-run
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=8 %t && env OMPWAVE_SIM_CUS=320 %t %}
// RUN: %compile-and-run
// SWEEP: wave
// FULL-SWEEP: arch, clang
#include "check.h"

#include <stdint.h>

#pragma omp begin declare target
// Where an address goes so that the optimiser cannot keep its variable on the stack.
static void *volatile escaped;

static void mark(int *words, int count, int value) {
  escaped = words;
  words[0] = words[count / 2] = words[count - 1] = value;
}

static void expect_mark(const int *words, int count, int value) {
  EXPECT(words[0] == value && words[count / 2] == value && words[count - 1] == value);
}

// Past the main thread's LDS, and past the 32 state objects of a compute unit.
static void descend(int depth, int value) {
  int small[3];
  _Alignas(64) int aligned[16];
  mark(small, 3, value);
  mark(aligned, 16, -value);
  EXPECT_EQ((uintptr_t)aligned % 64, 0);
  if (depth > 0)
    descend(depth - 1 - value % 2, value + 1000);
  expect_mark(small, 3, value);
  expect_mark(aligned, 16, -value);
}

static void all_sizes(int value) {
  int slot[64], over_slot[65], over_object[5000], over_page[20000];
  mark(slot, 64, value);
  mark(over_slot, 65, value + 1);
  mark(over_object, 5000, value + 2);
  mark(over_page, 20000, value + 3);
  expect_mark(slot, 64, value);
  expect_mark(over_slot, 65, value + 1);
  expect_mark(over_object, 5000, value + 2);
  expect_mark(over_page, 20000, value + 3);
}
#pragma omp end declare target

#ifdef __NVPTX__
#define RUN_TIME(length) 40 // clang has no arrays of variable length there
#else
#define RUN_TIME(length) length
#endif

static void workers_see_the_main_threads_variables(int length) {
#pragma omp target teams num_teams(3) thread_limit(40)
  {
    EXPECT_EQ(length, 40);
    int team = omp_get_team_num();
    int scalar = team, medium[200], large[5000], variable[RUN_TIME(length)];
    for (int round = 0; round < 2; round++) {
#pragma omp parallel for
      for (int i = 0; i < 40; i++)
        medium[i * 5] = large[i * 125] = variable[i] = scalar + i;
      for (int i = 0; i < 40; i++)
        EXPECT(medium[i * 5] == scalar + i && large[i * 125] == scalar + i &&
               variable[i] == scalar + i);
      descend(24, 2 * team);
      all_sizes(team);
      scalar += 100;
    }
  }
}

int main(void) {
  workers_see_the_main_threads_variables(40);
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70)
  for (int i = 0; i < 140; i++) {
    descend(20, i);
    if (i % 9 == 0)
      all_sizes(i);
  }
  return finish_on_device();
}

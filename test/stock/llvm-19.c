// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator runs code that is not ours: this program has LLVM 19's device library and
// libomptarget, and nothing of ompwave.
//
// REQUIRES: llvm-19
// LLVM 19 has no device library for these three chips.
// UNSUPPORTED: gfx950, gfx1200, gfx1201, sanitizer
// RUN: %stock-19 --offload-arch=%arch -O2 %s -o %t
// RUN: env LD_LIBRARY_PATH=%simdir %t
// RUN: env LD_LIBRARY_PATH=%simdir OMPWAVE_SIM_SEED=1 OMPWAVE_SIM_CUS=8 %t
// RUN: env LD_LIBRARY_PATH=%simdir LD_TRACE_LOADED_OBJECTS=1 %t | FileCheck %s
// CHECK: libomptarget.so.19.1 => {{.*}}/llvm-19/
// SWEEP: wave
// FULL-SWEEP: arch
#include "check.h"

enum { COUNT = 777, TEAMS = 5 };

#pragma omp begin declare target
int calls;
#pragma omp end declare target

static void reduce_across_teams(int teams, int threads) {
  long sum = 0;
  float least = 1e9F;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum) reduction(min : least)
  for (int i = 1; i <= COUNT; i++) {
    sum += (long)i * i;
    float value = 1 + (float)(i * 37 % COUNT) / 4;
    least = value < least ? value : least;
  }
  EXPECT_EQ(sum, COUNT * (COUNT + 1L) * (2 * COUNT + 1) / 6);
  EXPECT(least == 1);
}

static void alternate_serial_and_parallel(int threads) {
  int totals[TEAMS];
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(threads) map(from : totals)
  for (int team = 0; team < TEAMS; team++) {
    int step = team;
    int total = 0;
    for (int round = 0; round < 2; round++) {
      step++;
#pragma omp parallel for reduction(+ : total)
      for (int i = 0; i < COUNT; i++)
        total += step;
    }
    totals[team] = total;
#pragma omp atomic
    calls++;
  }
  for (int team = 0; team < TEAMS; team++)
    EXPECT_EQ(totals[team], COUNT * (2 * team + 3));
}

static void chain_asynchronously(void) {
  int values[COUNT] = {0};
#pragma omp target data map(values)
  {
    for (int round = 0; round < 4; round++) {
#pragma omp target teams distribute parallel for nowait depend(inout : values)
      for (int i = 0; i < COUNT; i++)
        values[i] = 2 * values[i] + i;
    }
#pragma omp taskwait
  }
  for (int i = 0; i < COUNT; i++)
    EXPECT_EQ(values[i], 15 * i);
}

int main(void) {
  static const int sizes[] = {1, 5, 32, 47, 64, 97, 256};
  enum { SIZES = sizeof sizes / sizeof *sizes };
  for (int i = 0; i < SIZES; i++) {
    reduce_across_teams(2, sizes[i]);
    reduce_across_teams(90, sizes[i]);
    alternate_serial_and_parallel(sizes[i]);
  }
#pragma omp target update from(calls)
  EXPECT_EQ(calls, SIZES * TEAMS);
  chain_asynchronously();
  return finish_on_device();
}

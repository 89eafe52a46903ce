// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clauses and environment variables shape a launch exactly; without them it fits the loop.
//
// RUN: %compile-and-run
// RUN: env OMP_NUM_TEAMS=5 OMP_TEAMS_THREAD_LIMIT=7 %t 5 7
// SWEEP: clang
#include "check.h"

#include <stdlib.h>

struct shape {
  int teams, threads;
};

#define NOTE(shape)                                                                                \
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0)                                        \
    (shape) = (struct shape) { omp_get_num_teams(), omp_get_num_threads() }

static struct shape loop(int count) {
  struct shape shape = {0};
#pragma omp target teams distribute parallel for map(shape)
  for (int i = 0; i < count; i++)
    NOTE(shape);
  return shape;
}

static struct shape loop_with_clauses(int teams, int threads) {
  struct shape shape = {0};
#pragma omp target teams distribute parallel for map(shape) num_teams(teams) thread_limit(threads)
  for (int i = 0; i < 2; i++)
    NOTE(shape);
  return shape;
}

static struct shape rows(int count) {
  struct shape shape = {0};
#pragma omp target teams distribute map(shape)
  for (int i = 0; i < count; i++) {
#pragma omp parallel
    NOTE(shape);
  }
  return shape;
}

static struct shape one_team(void) {
  struct shape shape = {0};
#pragma omp target parallel map(shape) num_threads(333)
  NOTE(shape);
  return shape;
}

// With no loop to go by, a launch fills the device.
static void check_processors(void) {
  struct shape shape = {0};
  int processors = 0;
#pragma omp target teams map(shape, processors)
#pragma omp parallel
  {
    NOTE(shape);
#pragma omp atomic write
    processors = omp_get_num_procs();
  }
  EXPECT(shape.teams * shape.threads <= processors);
  EXPECT(shape.teams * shape.threads * 4 >= processors);
}

int main(int count, char **arguments) {
  struct shape shape = loop_with_clauses(3, 33);
  EXPECT(shape.teams == 3 && shape.threads == 33);
  shape = one_team();
  EXPECT(shape.teams == 1 && shape.threads == 333);
  if (count == 3) {
    shape = loop(10000);
    EXPECT_EQ(shape.teams, strtol(arguments[1], NULL, 10));
    EXPECT_EQ(shape.threads, strtol(arguments[2], NULL, 10));
    return finish_on_device();
  }
  check_processors();
  EXPECT_EQ(loop(1).teams, 1);
  shape = loop(3000);
  EXPECT(shape.teams >= 12 && shape.teams <= 3000 / shape.threads + 1); // at most one a chunk
  shape = rows(6);
  EXPECT(shape.teams == 6 && shape.threads >= 64);
  return finish_on_device();
}

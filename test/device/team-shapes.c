// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions of any size have working barriers, in every kind of kernel; nested regions know their
// levels and ancestors; and each thread has ICVs of its own.
// RUN: %compile-and-run
// RUN: %compile-O0-and-run
// RUN: %if simulator && clang-19 %{ %under-llvm-19 %t %}
// RUN: %if simulator && clang-22 %{ %under-llvm-22 %t %}
// SWEEP: wave
// FULL-SWEEP: arch, clang
#include "check.h"

enum { LIMIT = 130 };
static int board[LIMIT];
#pragma omp declare target(board)

// Each thread passes a value to its neighbour, twice.
static void pass_round(int size) {
  int me = omp_get_thread_num();
  EXPECT_EQ(omp_get_num_threads(), size);
  EXPECT_EQ(omp_in_parallel(), size > 1);
  for (int round = 1; round <= 2; round++) {
    board[me] = (1000 * round) + me;
#pragma omp barrier
    EXPECT_EQ(board[(me + 1) % size], (1000 * round) + ((me + 1) % size));
#pragma omp barrier
  }
}

static void run_teams_of(int size, int limit) {
#pragma omp target teams num_teams(1) thread_limit(limit)
#pragma omp parallel num_threads(size)
  pass_round(size);

  // OpenMPOpt makes this one SPMD.
  int regions = 0;
#pragma omp target teams num_teams(1) thread_limit(limit) map(regions)
  for (int i = 0; i < 2; i++) {
    regions += omp_get_num_threads();
#pragma omp parallel num_threads(size) if (i == 0)
    pass_round(i == 0 ? size : 1);
  }
  EXPECT_EQ(regions, 2);

  // Setting an ICV keeps this one generic.
#pragma omp target teams num_teams(1) thread_limit(limit)
  {
    EXPECT_EQ(omp_get_max_threads(), limit);
    omp_set_num_threads(size);
#pragma omp parallel
    pass_round(size);
    omp_set_max_active_levels(0);
#pragma omp parallel
    pass_round(1);
    EXPECT_EQ(omp_get_thread_limit(), limit);
  }
}

static void check_nest(int level, int outermost_thread, int outermost_size) {
  EXPECT_EQ(omp_get_level(), level);
  EXPECT_EQ(omp_get_active_level(), 1);
  EXPECT_EQ(omp_get_thread_num(), level == 1 ? outermost_thread : 0);
  for (int i = -1; i <= level + 1; i++) {
    int exists = i >= 0 && i <= level;
    EXPECT_EQ(omp_get_ancestor_thread_num(i), !exists ? -1 : i == 1 ? outermost_thread : 0);
    EXPECT_EQ(omp_get_team_size(i), !exists ? -1 : i == 1 ? outermost_size : 1);
  }
}

static void nest(int size, int inherited) {
  int me = omp_get_thread_num();
  EXPECT_EQ(omp_get_dynamic(), inherited);
  if (me % 2)
    omp_set_num_threads(me);
  int own = omp_get_max_threads();
  EXPECT(me % 2 == 0 || own == me);
  if (me % 3) {
#pragma omp parallel num_threads(4)
    {
      check_nest(2, me, size);
      EXPECT_EQ(omp_get_max_threads(), own);
      omp_set_num_threads(77);
#pragma omp parallel
      {
        check_nest(3, me, size);
        EXPECT_EQ(omp_get_max_threads(), 77);
#pragma omp barrier
      }
    }
  }
  check_nest(1, me, size);
  EXPECT_EQ(omp_get_max_threads(), own);
}

static void run_nests(void) {
#pragma omp target parallel num_threads(70)
  nest(70, 0);
#pragma omp target
  {
    omp_set_dynamic(1);
#pragma omp parallel num_threads(5)
    nest(5, 1);
    EXPECT_EQ(omp_get_level(), 0);
    EXPECT_EQ(omp_get_max_threads(), omp_get_thread_limit());
  }
}

int main(void) {
  static const int shapes[][2] = {{1, 1},   {2, 3},    {1, LIMIT},  {31, 33},
                                  {64, 64}, {65, 129}, {32, LIMIT}, {LIMIT, LIMIT}};
  for (unsigned i = 0; i < sizeof shapes / sizeof *shapes; i++)
    run_teams_of(shapes[i][0], shapes[i][1]);
  run_nests();
  return finish_on_device();
}

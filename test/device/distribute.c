// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `distribute parallel for` gives each iteration to the team and thread that its clauses name, and
// each chunk is a region of its own.
// RUN: %compile -Wno-pass-failed && %t
// RUN: %compile-O0-and-run
// FULL-SWEEP: clang
#include "check.h"

enum { N = 1000, TEAMS = 3, THREADS = 70 };
static int team[N], thread[N];

static void follow_schedules(int outer, int inner, int threads) {
  int last = -1;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)            \
    num_threads(threads) dist_schedule(static, outer) schedule(static, inner) lastprivate(last)    \
    map(team, thread, last)
  for (int i = 0; i < N; i++) {
    team[i] = omp_get_team_num();
    thread[i] = omp_get_thread_num();
    last = i;
  }
  EXPECT_EQ(last, N - 1);
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(team[i], i / outer % TEAMS);
    EXPECT_EQ(thread[i], i % outer / inner % threads);
  }
}

static void start_each_chunk_afresh(void) {
  int seen = 0;
  long last = -1;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)            \
    dist_schedule(static, THREADS) schedule(static, 1) firstprivate(seen) lastprivate(last)        \
    map(last)
  for (long i = 0; i < N; i++) {
    EXPECT_EQ(seen++, 0);
    last = i;
  }
  EXPECT_EQ(last, N - 1);
}

// Each chunk reads what other threads wrote in the one before.
static void keep_chunks_apart(void) {
  enum { CHUNK = 100 };
#pragma omp target teams distribute parallel for num_teams(1) dist_schedule(static, CHUNK) map(team)
  for (int i = 0; i < N; i++)
    team[i] = i < CHUNK ? 0 : team[(i / CHUNK * CHUNK) - 1 - (i % CHUNK)] + 1;
  for (int i = 0; i < N; i++)
    EXPECT_EQ(team[i], i / CHUNK);
}

static void split_evenly(int count) {
  int last = -1;
#pragma omp target teams distribute parallel for num_teams(7) dist_schedule(static)                \
    schedule(dynamic, 3) lastprivate(last) map(team, last)
  for (int i = 0; i < count; i++)
    team[i] = omp_get_team_num(), last = i;
  EXPECT_EQ(last, count - 1);
  for (int i = 1; i < count; i++)
    EXPECT((unsigned)(team[i] - team[i - 1]) <= 1);
  EXPECT_EQ(team[count - 1], count < 7 ? count - 1 : 6);
}

static void run_without_threads(void) {
  __builtin_memset(thread, 0, sizeof thread);
#pragma omp target teams distribute simd num_teams(TEAMS) dist_schedule(static, 5) map(team, thread)
  for (int i = 0; i < N; i++)
    team[i] = omp_get_team_num(), thread[i]++;
#pragma omp target teams loop map(thread)
  for (int i = 0; i < N; i++)
    thread[i]++;
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(team[i], i / 5 % TEAMS);
    EXPECT_EQ(thread[i], 2);
  }
}

int main(void) {
  follow_schedules(THREADS, 1, THREADS);
  follow_schedules(THREADS, 4, 5);
  follow_schedules(33, 1, 1);
  follow_schedules(1 << 30, 9, 65);
  start_each_chunk_afresh();
  keep_chunks_apart();
  split_evenly(N);
  split_evenly(4);
  run_without_threads();
  return finish_on_device();
}

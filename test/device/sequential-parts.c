// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a team does between its parallel regions happens once, whether or not the optimiser lets all
// threads run it, and constructs in another file bind to the region of their caller.
// RUN: %compile %S/Inputs/orphaned-constructs.c && %t
// RUN: %if full %{ %compile -O0 %S/Inputs/orphaned-constructs.c && %t %}
// TIMEOUT: 300
#include "check.h"
#include <stdlib.h>
#include <string.h>

#pragma omp begin declare target
void add_by_team(int *values, int n, int amount);
void add_by_league(int *values, int n, int amount);
int sum_in_own_region(const int *values, int n);
void sum_by_team(const int *values, int n, int *sum);
int *shared_block(int n);
int place_in_team(void);
#pragma omp end declare target

enum { TEAMS = 3, N = 200 };

static void orphans_at_each_level(void) {
  int values[N] = {0}, sums[4] = {0}, places[3] = {0};
#pragma omp target teams num_teams(TEAMS)
  add_by_league(values, N, 1);
#pragma omp target
  {
    add_by_team(values, N, 1);
    sums[0] = sum_in_own_region(values, N);
    places[0] = place_in_team();
#pragma omp parallel num_threads(70)
    {
      add_by_team(values, N, 1);
      sum_by_team(values, N, &sums[1]);
#pragma omp masked filter(69)
      {
        sums[2] = sum_in_own_region(values, N);
        places[1] = place_in_team();
      }
    }
    sum_by_team(values, N, &sums[3]);
    places[2] = place_in_team();
  }
  EXPECT(sums[0] == 2 * N && sums[1] == 3 * N && sums[2] == 3 * N && sums[3] == 3 * N);
  EXPECT(places[0] == 100 && places[1] == 17069 && places[2] == 100);
}

static void orphans_in_a_combined_loop(void) {
  int values[N], sum = 0;
  for (int i = 0; i < N; i++)
    values[i] = 1;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(16) reduction(+ : sum)
  for (int i = 0; i < 50; i++)
    sum += sum_in_own_region(values, i);
  EXPECT_EQ(sum, 50 * 49 / 2);
}

static void orphans_without_threads(void) {
  int values[N] = {0}, sums[TEAMS] = {0};
#pragma omp target teams distribute num_teams(TEAMS)
  for (int team = 0; team < TEAMS; team++) {
    int *part = values + 50 * team;
    add_by_team(part, 50, 2);
    sums[team] = sum_in_own_region(part, 50);
  }
  EXPECT(sums[0] == 100 && sums[2] == 100);
}

static void block_of_the_team(void) {
  int sums[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(80)
#pragma omp parallel
  {
    int *block = shared_block(N);
    add_by_team(block, N, omp_get_team_num());
    sum_by_team(block, N, &sums[omp_get_team_num()]);
#pragma omp master
    free(block);
  }
  EXPECT(sums[0] == 0 && sums[1] == N && sums[2] == 2 * N);
}

static void queue_of_work(void) {
  int next = 0, done[10][20] = {{0}}, wrong = 0;
#pragma omp target teams num_teams(TEAMS) map(next)
  for (;;) {
    int mine;
#pragma omp atomic capture
    mine = next++;
    if (mine >= 10)
      break;
#pragma omp parallel for
    for (int i = 0; i < 20; i++)
      done[mine][i]++;
  }
  for (int i = 0; i < 200; i++)
    wrong += done[i / 20][i % 20] != 1;
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(next, 10 + TEAMS);
}

static void iterate_until_converged(void) {
  int steps = 0, values[N];
#pragma omp target map(steps)
  {
    int left = 1;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      values[i] = i;
    while (left) {
      left = 0;
#pragma omp parallel for reduction(+ : left)
      for (int i = 0; i < N; i++)
        left += (values[i] /= 2) > 0;
      steps++;
    }
  }
  EXPECT_EQ(steps, 8);
}

static void tile_of_the_team(void) {
  int out[6][N], wrong = 0;
#pragma omp target teams distribute num_teams(TEAMS)
  for (int row = 0; row < 6; row++) {
    int tile[N];
    memset(tile, 0, sizeof tile);
    tile[row] += 1000;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      tile[i] += i;
    int first = tile[0];
    tile[0] = -1;
#pragma omp parallel for num_threads(row * 30 + 1)
    for (int i = 0; i < N; i++)
      out[row][i] = tile[N - 1 - i] + first;
  }
  for (int row = 0; row < 6; row++)
    for (int i = 0; i < N; i++)
      wrong += out[row][N - 1 - i] != (i ? i + 1000 * (i == row) : -1) + 1000 * !row;
  EXPECT_EQ(wrong, 0);
}

static void scratch_from_the_heap(void) {
  int sum = 0;
#pragma omp target teams distribute num_teams(TEAMS) reduction(+ : sum)
  for (int row = 0; row < 6; row++) {
    int *scratch = malloc(N * sizeof *scratch);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      scratch[i] = row;
    sum += scratch[N - 1];
    free(scratch);
  }
  EXPECT_EQ(sum, 15);
}

static void queries_between_regions(void) {
  int seen[8] = {0};
#pragma omp target teams num_teams(1) thread_limit(96)
  {
    int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    int most = omp_get_max_threads();
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
      seen[0] = thread;
      seen[1] = threads;
      seen[2] = omp_get_num_threads() - most;
      seen[3] = omp_in_parallel();
      seen[7] = omp_get_num_threads();
    }
    seen[4] = omp_in_parallel() + omp_get_level();
#pragma omp parallel if (seen[0])
    seen[5] = omp_get_num_threads() + 10 * omp_get_level() + 100 * omp_in_parallel();
  }
  EXPECT(seen[0] == 0 && seen[1] == 1 && seen[2] == 0 && seen[3] == 1 && seen[4] == 0);
  EXPECT_EQ(seen[5], 11);
  EXPECT(seen[7] > 1 && seen[7] <= 96);
}

static void constructs_outside_any_region(void) {
  int counts[6] = {0}, values[N] = {0};
#pragma omp target
  {
#pragma omp single
    counts[0]++;
#pragma omp master
    counts[1]++;
#pragma omp critical
    counts[2]++;
#pragma omp for reduction(+ : counts[3 : 1])
    for (int i = 0; i < N; i++)
      counts[3]++;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++)
      counts[4]++;
#pragma omp barrier
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      values[i] = counts[4];
  }
  EXPECT(counts[0] == 1 && counts[1] == 1 && counts[2] == 1 && counts[3] == N && counts[4] == N);
  EXPECT_EQ(values[N - 1], N);
}

static void single_outside_any_region(void) {
  int values[N] = {0};
#pragma omp target
  {
    int scale = 0;
#pragma omp single
    scale = values[0] + 4;
#pragma omp parallel for firstprivate(scale)
    for (int i = 0; i < N; i++)
      values[i] = scale;
  }
  EXPECT(values[0] == 4 && values[N - 1] == 4);
}

static void dynamic_loop_outside_any_region(void) {
  int values[N] = {0};
#pragma omp target
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++)
      values[i]++;
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < N; i++)
      values[i]++;
  }
  EXPECT(values[0] == 2 && values[N - 1] == 2);
}

static void tasks_between_regions(void) {
  int values[N] = {0}, count = 0;
#pragma omp target map(count)
  {
#pragma omp task shared(count)
    count++;
#pragma omp taskwait
#pragma omp parallel num_threads(9)
#pragma omp single
#pragma omp taskloop grainsize(7)
    for (int i = 0; i < N; i++)
      values[i] += count;
#pragma omp task shared(count)
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < N; i++)
      count += values[i];
  }
  EXPECT_EQ(count, N + 1);
}

static void lock_between_regions(void) {
  int counts[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS)
  {
    omp_lock_t lock;
    int count = 0;
#pragma omp parallel
#pragma omp master
    omp_init_lock(&lock);
#pragma omp parallel for
    for (int i = 0; i < 40; i++) {
      omp_set_lock(&lock);
      count++;
      omp_unset_lock(&lock);
    }
    counts[omp_get_team_num()] += count;
  }
  EXPECT(counts[0] == 40 && counts[2] == 40);
}

int main(void) {
  orphans_at_each_level();
  orphans_in_a_combined_loop();
  orphans_without_threads();
  block_of_the_team();
  queue_of_work();
  iterate_until_converged();
  tile_of_the_team();
  scratch_from_the_heap();
  queries_between_regions();
  constructs_outside_any_region();
  single_outside_any_region();
  dynamic_loop_outside_any_region();
  tasks_between_regions();
  lock_between_regions();
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=races names both lines of a race, its variable and a mend, once for each place.
// REQUIRES: simulator, passes
// SWEEP: wave
// RUN: %compile -g
// RUN: env OMPWAVE_CHECK=races not %t 2>&1 | FileCheck %s
// RUN: %t 2>&1 | count 0
// FULL-SWEEP: arch, clang
#include <omp.h>

enum { N = 512 };

static int total;
#pragma omp declare target(total)

static void shared_temporary(const int *in, int *out) {
  int square = 0;
#pragma omp target parallel for map(to : in[ : N]) map(from : out[ : N]) map(square) num_threads(2)
  for (int i = 0; i < 2; i++) {
    square = in[i] * in[i];
    // CHECK: race in a team: nothing orders this write of 4 bytes after another thread's write
    // CHECK: at {{.*}}races.c:[[@LINE-2]]:
    // CHECK: it is 0 bytes into square
    // CHECK-NEXT: make it private
    out[i] = i;
  }
}

static void missing_barrier(int *out) {
#pragma omp target teams num_teams(1) thread_limit(128) map(from : out[ : N])
  {
    int tile[128];
#pragma omp parallel num_threads(128)
    {
      int me = omp_get_thread_num();
      tile[me] = me;
      out[me] = tile[(me + 64) % 128];
      // CHECK: race in a team
      // CHECK-DAG: at {{.*}}races.c:[[@LINE-3]]:
      // CHECK-DAG: at {{.*}}races.c:[[@LINE-3]]:
      // CHECK: it is a variable of the team
    }
  }
}

static void update_in_place(int *cells) {
#pragma omp target teams distribute map(cells[ : N]) num_teams(4)
  for (int i = 1; i < 5; i++)
    cells[i] = cells[i - 1] + 3;
  // CHECK: race between teams
  // CHECK: at {{.*}}races.c:[[@LINE-2]]:
  // CHECK: bytes into cells[:N]
  // CHECK-NEXT: use two arrays
}

static void histogram(const int *in) {
  int bins[4] = {0};
#pragma omp target parallel for map(to : in[ : N]) map(bins) num_threads(32)
  for (int i = 0; i < 32; i++)
    bins[in[i] % 4]++;
  // CHECK: race in a team
  // CHECK: at {{.*}}races.c:[[@LINE-2]]:
  // CHECK: bytes into bins
}

static void atomic_on_one_side(int *out) {
#pragma omp target teams num_teams(2) map(from : out[ : N])
  if (omp_get_team_num() == 0) {
#pragma omp atomic
    total++;
  } else {
    total = out != 0 ? 5 : 6;
  }
  // CHECK: race between teams
  // CHECK-DAG: at {{.*}}races.c:[[@LINE-5]]:
  // CHECK-DAG: at {{.*}}races.c:[[@LINE-4]]:
  // CHECK: into the global variable total
}

static void loop_with_nowait(int *out) {
  int first[N];
#pragma omp target parallel map(from : out[ : N], first) num_threads(128)
  {
#pragma omp for nowait
    for (int i = 0; i < N; i++)
      first[i] = i;
#pragma omp for
    for (int i = 0; i < N; i++)
      out[i] = first[N - 1 - i];
    // CHECK: race in a team
    // CHECK-DAG: at {{.*}}races.c:[[@LINE-5]]:
    // CHECK-DAG: at {{.*}}races.c:[[@LINE-3]]:
    // CHECK: bytes into first
  }
}

static void barrier_in_a_branch(int *out) {
#pragma omp target parallel map(from : out[ : N]) num_threads(128)
  {
    int me = omp_get_thread_num();
    if (me % 2) {
#pragma omp barrier
      // CHECK: divergent barrier: {{(32|16)}} threads of a wave passed it without this one
      // CHECK: {{at|from}} {{.*}}races.c:[[@LINE-2]]:
      // CHECK: let all threads of the team reach the same barrier
    }
    out[me] = me;
  }
}

// The pivot's row and column are stored again with the values that they have.
static void shortest_paths_are_no_mistake(void) {
  int length[16][16];
  for (int i = 0; i < 16 * 16; i++)
    length[i / 16][i % 16] = i % 17 ? i * 37 % 100 + 1 : 0;
  for (int k = 0; k < 3; k++)
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 0; i < 16; i++)
      for (int j = 0; j < 16; j++) {
        int through = length[i][k] + length[k][j];
        length[i][j] = through < length[i][j] ? through : length[i][j];
      }
}

int main(void) {
  int in[N], out[N] = {0};
  for (int i = 0; i < N; i++)
    in[i] = i + 1;
  shared_temporary(in, out);
  missing_barrier(out);
  update_in_place(out);
  histogram(in);
  atomic_on_one_side(out);
  loop_with_nowait(out);
  barrier_in_a_branch(out);
  shortest_paths_are_no_mistake();
  // CHECK: OMPWAVE_CHECK found 7 mistakes in kernels
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The iterations of a long `teams distribute` get teams within a wave, with no barrier and no LDS.
// RUN: %compile -Wno-pass-failed %if passes %{ -Rpass=ompwave -Rpass-missed=ompwave %} 2> remarks
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=2 OMPWAVE_SIM_COUNTS=counts %} %t
// RUN: %if passes && toolchain %{ FileCheck %s < remarks %}
// SWEEP: wave, clang
// FULL-SWEEP: arch
// RUN: %if passes && simulator %{ FileCheck %s --check-prefix=COUNTS < counts %}
// COUNTS: sparse_rows{{.*}}_small_teams", {{.*}} "barriers": 0, {{.*}} "lds_bytes": 0,
#include "check.h"

#include <stdlib.h>

enum { LONGEST = 70 };

static double sum_of(const double *values, int first, int end) {
  double sum = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} the lanes of a group share this loop
#pragma omp parallel for reduction(+ : sum)
  for (int k = first; k < end; k++)
    sum += values[k];
  return sum;
}

static void sparse_rows(int rows, const int *starts, const double *values, double *sums) {
#pragma omp target teams distribute map(to : starts[ : rows + 1], values[ : starts[rows]])         \
    map(sums[ : rows])
  for (int row = 0; row < rows; row++)
    sums[row] += sum_of(values, starts[row], starts[row + 1]);
}

static double two_regions(int rows, const int *starts, double *values, double *sums) {
  double total = 0;
#pragma omp target map(to : starts[ : rows + 1]) map(values[ : starts[rows]], sums[ : rows], total)
#pragma omp teams reduction(+ : total)
#pragma omp distribute
  for (int row = 0; row < rows; row++) {
    int first = starts[row], end = starts[row + 1];
    double sum = 0;
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} the lanes of a group share this loop
#pragma omp parallel for
    for (int k = first; k < end; k++)
      values[k] *= 2;
#pragma omp parallel
    {
#pragma omp single
      sums[row] *= 2;
#pragma omp for reduction(+ : sum)
      for (int k = first; k < end; k++)
        sum += values[first + end - 1 - k];
    }
    total += sum == sums[row] ? sum : -1;
  }
  return total;
}

// With one team, each row may use the one before it.
static void in_order(int rows, double *sums) {
#pragma omp target teams distribute num_teams(1) map(sums[ : rows])
  for (int row = 1; row < rows; row++)
#pragma omp parallel for
    for (int k = 0; k < 1; k++)
      sums[row + k] = sums[row - 1] + 1;
  EXPECT(sums[rows - 1] == sums[0] + rows - 1);
}

static void no_region(int rows, double *sums) {
  int last = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} each iteration has a team within one wave
#pragma omp target teams distribute map(sums[ : rows], last) lastprivate(last)
  for (int row = 0; row < rows; row++)
    sums[row] = last = row;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} has a whole team: it uses an OpenMP routine
#pragma omp target teams distribute map(sums[ : rows])
  for (int row = 0; row < rows; row++)
    sums[row] += omp_get_num_threads();
  EXPECT(last == rows - 1 && sums[last] == rows);
}

static void array_of_the_team(int rows, double *sums) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} has a whole team: it has a variable in the team's own memory
#pragma omp target teams distribute map(sums[ : rows])
  for (int row = 0; row < rows; row++) {
    int cells[8];
#pragma omp allocate(cells) allocator(omp_pteam_mem_alloc)
#pragma omp parallel for
    for (int k = 0; k < 8; k++)
      cells[k] = row + k;
    sums[row] = cells[row % 8];
  }
  for (int row = 0; row < rows; row++)
    EXPECT(sums[row] == row + row % 8);
}

static void check(int rows) {
  int *starts = calloc(rows + 1, sizeof *starts);
  double *values = calloc((size_t)rows * LONGEST, sizeof *values),
         *sums = calloc(rows, sizeof *sums);
  double total = 0;
  for (int row = 0; row < rows; row++) {
    starts[row + 1] = starts[row] + row * 11 % LONGEST;
    for (int k = starts[row]; k < starts[row + 1]; k++)
      total += values[k] = k % 5;
  }
  sparse_rows(rows, starts, values, sums);
  EXPECT(two_regions(rows, starts, values, sums) == 2 * total);
  in_order(rows, sums);
  no_region(rows, sums);
  array_of_the_team(rows, sums);
  free(starts), free(values), free(sums);
}

int main(void) {
  check(getenv("OMPWAVE_SIM") ? 333 : 5333);
  check(3);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team has one copy of a reduced array, where each use of it is an update of an element.
// RUN: %compile %if nvptx %{ -DCONSTANT_LENGTHS %} %if passes %{ -Rpass=ompwave -Rpass-missed=ompwave %} 2> remarks
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=2 %} %t
// RUN: %if amdgpu && toolchain %{ FileCheck %s < remarks %}
// SWEEP: clang
// REQUIRES: passes
#include "check.h"

#include <algorithm>
#include <vector>

enum { N = 5000 };

static void count(int *bins, int key) { bins[key]++; }

static void several_operators() {
  int bins[1024] = {5};
  unsigned long bits[40] = {};
  double most[50] = {100};
  float sums[10][10] = {};
  long total = 1;
  // CHECK-DAG: :[[#@LINE+2]]:{{.*}} each team has one copy of a reduced array
#pragma omp target teams distribute parallel for reduction(+ : bins, total, sums)                  \
    reduction(| : bits) reduction(max : most)
  for (int i = 0; i < N; i++) {
    count(bins, i % 1000);
    bins[1023] -= 2;
    bits[i % 40] |= 1UL << i % 64;
    if (i > most[i % 50])
      most[i % 50] = i;
    sums[i % 10][3] += 0.5F;
    total += i;
  }
  EXPECT(bins[0] == 10 && bins[999] == 5 && bins[1000] == 0 && bins[1023] == -2 * N);
  EXPECT(bits[1] == 0x0202020202020202 && most[0] == N - 50 && most[49] == N - 1);
  EXPECT(sums[9][3] == N * 0.05F && sums[9][4] == 0 && total == 1 + N * (N - 1L) / 2);
}

#ifndef CONSTANT_LENGTHS
static void run_time_length(int length, int threads) {
  std::vector<int> values(length + 4, 1);
  int *bins = values.data();
  int items = 0;
  // clang 21 gives it the inner directive's line.
  // CHECK-DAG: :{{4[78]}}:{{.*}} each team has one copy of a reduced array
#pragma omp target teams reduction(+ : bins[3 : length], items) thread_limit(threads)
#pragma omp distribute parallel for reduction(+ : bins[3 : length], items)
  for (int i = 0; i < 3 * length; i++) {
    bins[3 + i % length] += 2;
    items++;
  }
  for (int i = 0; i < length + 4; i++)
    EXPECT_EQ(bins[i], i >= 3 && i < length + 3 ? 7 : 1);
  EXPECT_EQ(items, 3 * length);
}

static void several_rows() {
  unsigned cells[5][2] = {};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} each team has one copy of a reduced array
#pragma omp target teams distribute parallel for reduction(+ : cells[1 : 4][ : 2])
  for (int i = 0; i < 800; i++)
    cells[1 + i % 4][i / 4 % 2]++;
  EXPECT(cells[0][1] == 0 && cells[1][0] == 100 && cells[4][1] == 100);
}
#endif

static void beyond_lds() {
  static long bins[20000];
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} each team has one copy of a reduced array
#pragma omp target teams distribute parallel for reduction(min : bins) num_threads(50)
  for (int i = 0; i < N; i++)
    bins[i % 100 * 199] = -i < bins[i % 100 * 199] ? -i : bins[i % 100 * 199];
  EXPECT(bins[1] == 0 && bins[99L * 199] == 1 - N);
}

static void read_in_between() {
  int bins[12] = {};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} each thread has a copy of a reduced array: the loop does more
#pragma omp target teams distribute parallel for reduction(+ : bins)
  for (int i = 0; i < 120; i++)
    bins[i % 12] += bins[0] >= 0 ? 1 : 1000;
  EXPECT(bins[0] == 10 && bins[11] == 10);
}

// The passes share the array in the kernel of small teams. A short loop runs in the other one.
static void with_and_without_small_teams(int rows) {
  int bins[16] = {};
#pragma omp target teams distribute reduction(+ : bins)
  for (int row = 0; row < rows; row++) {
#pragma omp parallel for reduction(+ : bins)
    for (int i = 0; i < 32; i++)
      bins[i % 16]++;
    bins[0] += 10;
  }
  EXPECT(bins[0] == 12 * rows && bins[15] == 2 * rows);
}

static void extremes() {
  int values[N];
  int most[100] = {0};
  int least[100] = {0};
  for (int i = 0; i < N; i++)
    values[i] = i - 2000;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} each team has one copy of a reduced array
#pragma omp target teams distribute parallel for reduction(max : most) reduction(min : least)
  for (int i = 0; i < N; i++) {
    most[i % 100] = std::max(most[i % 100], values[i]);
    least[i % 100] = std::min(2 * values[i], least[i % 100]);
  }
  for (int i = 0; i < 100; i++)
    EXPECT(most[i] == values[N - 100 + i] && least[i] == 2 * values[i]);
}

int main() {
  several_operators();
  with_and_without_small_teams(3);
  with_and_without_small_teams(1000);
#ifndef CONSTANT_LENGTHS
  run_time_length(1, 256);
  run_time_length(300, 33);
  run_time_length(5000, 128);
  several_rows();
#endif
  beyond_lds();
  read_in_between();
  extremes();
  return finish_on_device();
}

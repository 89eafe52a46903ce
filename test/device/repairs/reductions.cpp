// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions of odd size, of run-time length, and of objects that own memory.
// REQUIRES: passes
// DEFINE: %{lengths} = %if nvptx %{ -DCONSTANT_LENGTHS %}
// RUN: %compile %{lengths} && %t
// RUN: %compile %{lengths} -g -O0 && %t
// SWEEP: clang
#include "check.h"

static void odd_sizes() {
  short bins[3] = {0};
  unsigned char many[301] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins, many) thread_limit(70)
  for (int i = 0; i < 301; i++) {
    bins[i % 3]++;
    many[i] += bins[0] >= 0;
  }
  EXPECT(bins[0] == 101 && bins[2] == 100 && many[0] == 1 && many[299] == 1 && many[300] == 1);
  int three[3] = {0};
#pragma omp target teams num_teams(4) reduction(+ : three)
  three[2]++;
  EXPECT_EQ(three[2], 4);
}

#ifndef CONSTANT_LENGTHS
static void run_time_lengths(int *bins, int length) {
  double total = 1;
#pragma omp target teams distribute parallel for reduction(+ : bins[1 : length], total)            \
    num_teams(3) thread_limit(70) schedule(static, 2)
  for (int i = 0; i < 100 * length; i++) {
    bins[1 + i % length]++;
    total += 1;
  }
#pragma omp target parallel map(bins[ : length + 1]) num_threads(33)
#pragma omp for reduction(max : bins[1 : length])
  for (int i = 0; i < 130; i++)
    bins[1] = i > bins[1] ? i : bins[1];
  EXPECT(bins[0] == 0 && bins[1] == 129 && bins[length + 1] == 0 && total == 1 + 100 * length);
  for (int i = 2; i <= length; i++)
    EXPECT_EQ(bins[i], 100);
}

static void several_rows() {
  int cells[4][3] = {};
#pragma omp target teams distribute parallel for reduction(+ : cells[1 : 2][ : 3]) thread_limit(70)
  for (int i = 0; i < 600; i++)
    cells[1 + i % 2][i % 3]++;
  EXPECT(cells[0][2] == 0 && cells[1][0] == 100 && cells[2][2] == 100 && cells[3][0] == 0);
}
#endif

#pragma omp begin declare target
struct Sum {
  volatile long *value = new long(0);
  Sum() = default;
  Sum(const Sum &) = delete;
  ~Sum() {
    *value = -1000;
    delete value;
  }
  void add(long more) const { *value = *value + more; }
};
#pragma omp declare reduction(+ : Sum : omp_out.add(*omp_in.value))
static Sum *sum;
#pragma omp end declare target

static void owned_memory() {
  Sum *total = nullptr;
#pragma omp target map(total)
  total = sum = new Sum;
  for (int round = 0; round < 2; round++) {
#pragma omp target is_device_ptr(total)
#pragma omp teams distribute parallel for reduction(+ : total[ : 1]) num_teams(5) thread_limit(40)
    for (int i = 0; i < 500; i++)
      total[0].add(i);
#pragma omp target is_device_ptr(total)
#pragma omp teams distribute reduction(+ : total[ : 1]) num_teams(7)
    for (int i = 0; i < 20; i++)
      total[0].add(1);
  }
#pragma omp target
  EXPECT_EQ(*sum->value, 2 * (499 * 250 + 20));
}

int main() {
  odd_sizes();
#ifndef CONSTANT_LENGTHS
  int bins[9] = {0};
  run_time_lengths(bins, 7);
  several_rows();
#endif
  owned_memory();
  return finish_on_device();
}

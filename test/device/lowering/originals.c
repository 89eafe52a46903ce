// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction across teams takes in each original value once, whenever the kernel reads it.
// RUN: %compile && %if simulator %{ env OMPWAVE_SIM_CUS=2 %} %t
// SWEEP: clang
#include "check.h"

static void several_kinds(int count) {
  double sum = 0.5, least = 3, most = 1e6;
  unsigned char bits = 0x40;
  long product = -3;
  _Bool all = count % 2;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(min : least)         \
    reduction(max : most) reduction(^ : bits) reduction(* : product) reduction(&& : all)
  for (int i = 0; i < count; i++) {
    sum += 2;
    least = i + 5 < least ? i + 5 : least;
    most = i > most ? i : most;
    bits ^= 1;
    product *= i == 4 ? 7 : 1;
    all = all && i >= 0;
  }
  EXPECT(sum == 0.5 + (2 * count) && least == 3 && most == 1e6);
  EXPECT_EQ(bits, 0x40 + (count % 2));
  EXPECT_EQ(product, count > 4 ? -21 : -3);
  EXPECT_EQ(all, count % 2);
}

static void private_copy_starts_empty(int count) {
  int sum = 1000, most = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(max : most)
  for (int i = 0; i < count; i++) {
    most = sum > most ? sum : most;
    sum++;
  }
  EXPECT_EQ(sum, 1000 + count);
  EXPECT(most <= count);
}

static void original_changes_in_the_loop(void) {
  int sum = 1000;
  int *original = &sum;
#pragma omp target data map(sum)
#pragma omp target teams distribute parallel for num_teams(1) reduction(+ : sum)
  for (int i = 0; i < 100; i++) {
    sum++;
    if (i == 70)
      *original = 5;
  }
  EXPECT_EQ(sum, 105);
}

int main(void) {
  const int counts[] = {0, 1, 64, 5001};
  for (int i = 0; i < 4; i++) {
    several_kinds(counts[i]);
    private_copy_starts_empty(counts[i]);
  }
  original_changes_in_the_loop();
  return finish_on_device();
}

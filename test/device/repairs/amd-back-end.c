// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// At -O0, a value survives a branch that only some lanes take, and an address on the stack a
// negative offset. At -O2, no load leaves a variable of three bytes, and a function finds the
// elements of a reduced section that starts far into its array.
// DEFINE: %{lengths} = %if nvptx %{ -DCONSTANT_LENGTHS %}
// RUN: %compile %{lengths} -O0 && %t
// RUN: %offload %{lengths} -O0 -c %s -o %t.o && %offload -O2 %t.o -o %t && %t
// RUN: %compile %{lengths} -Wno-pass-failed && %t
// REQUIRES: passes
// SWEEP: arch
// FULL-SWEEP: clang
#include "check.h"

struct bytes {
  unsigned char byte[3];
};

static void merge(struct bytes *into, const struct bytes *from) {
  for (int i = 0; i < 3; i++)
    into->byte[i] += from->byte[i];
}
#pragma omp declare reduction(merge : struct bytes : merge(&omp_out, &omp_in))

static void reduce_three_bytes(int count) {
  unsigned char total = 0;
#pragma omp target map(total)
  {
    struct bytes sums = {0};
#pragma omp parallel for simd schedule(guided, count) reduction(merge : sums)
    for (int i = 0; i < count; i++)
      sums.byte[i % 3] += i;
    total = sums.byte[0] + sums.byte[1] + sums.byte[2];
  }
  EXPECT_EQ(total, 45);
}

__attribute__((noinline)) static void increment(long *count) { ++*count; }

static void reduce_far_section(int count) {
  long counts[200] = {0};
  long *pointer = counts;
  const int start = 19 * count;
#pragma omp target teams distribute parallel for reduction(+ : pointer[start : 5])
  for (int i = 0; i < count; i++)
    increment(&pointer[start + (i % 5)]);
  for (int i = 0; i < 200; i++)
    EXPECT_EQ(counts[i], i >= 190 && i < 195 ? 2 : 0);
}

#ifndef CONSTANT_LENGTHS
static void reduce_far_section_in_lanes(int count) {
  long counts[5][3] = {0};
#pragma omp target parallel num_threads(2) map(counts)
#pragma omp for reduction(+ : counts[3 : 2][0 : 3])
  for (int i = 0; i < 2; i++) {
#pragma omp simd reduction(+ : counts[3 : 2][0 : 3])
    for (int k = 0; k < count; k++)
      increment(&counts[3 + k % 2][k % 3]);
    increment(&counts[3 + i][0]);
  }
  EXPECT(counts[3][0] == 5 && counts[4][2] == 2);
}
#endif

int main(int argc, char **argv) {
  (void)argv;
  reduce_three_bytes(argc + 9);
  reduce_far_section(argc + 9);
#ifndef CONSTANT_LENGTHS
  reduce_far_section_in_lanes(argc + 9);
#endif

  int marks[4][3] = {0};
#pragma omp target teams distribute map(marks)
  for (int team = 0; team < 4; team++) {
    int x = -1;
#pragma omp parallel num_threads(3)
    {
#pragma omp for lastprivate(conditional : x) nowait
      for (int i = 0; i < 150 - 49 * team; i++)
        if (i % 37 == 5)
          x = i;
      marks[team][omp_get_thread_num()] = 1;
    }
  }
  for (int i = 0; i < 12; i++)
    EXPECT_EQ(marks[i / 3][i % 3], 1);

  double sums[2] = {0};
#pragma omp target map(sums)
  {
    double *pointer = sums;
#pragma omp parallel for reduction(+ : pointer[1 : 1]) schedule(dynamic)
    for (int i = 0; i < 10; i++)
      pointer[1] += i;
  }
  EXPECT(sums[1] == 45);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `distribute parallel for` runs as a flat loop although `teams` holds more, and terms of another
// type than a total do not keep it from being shared.
// REQUIRES: passes
// RUN: %compile -Wno-pass-failed -Rpass=ompwave 2> remarks
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=2 %} %t
// RUN: %if toolchain %{ FileCheck %s < remarks %}
// FULL-SWEEP: clang
#include "check.h"

#include <math.h>

enum { BINS = 300, MOST = 3000 };
static int cells[MOST];

static void declaration_before(int count) {
  long sum = 7;
  float bins[BINS] = {0};
  double highest[BINS] = {0};
#pragma omp target teams reduction(+ : sum, bins) reduction(max : highest) map(cells)
  {
    int scale = 2 * count;
    // CHECK-DAG: :[[#@LINE+2]]:{{.*}} runs as one loop across the grid, unless
    // CHECK-DAG: each team has one copy of a reduced array
#pragma omp distribute parallel for reduction(+ : sum, bins) reduction(max : highest)
    for (int i = 0; i < count; i++) {
      cells[i] = scale + i;
      sum += i;
      bins[i % BINS] += 0.5;
      highest[i % BINS] = fmax(highest[i % BINS], i);
    }
  }
  EXPECT_EQ(sum, 7 + ((long)count * (count - 1) / 2));
  EXPECT(count < MOST || (bins[1] == 5 && highest[1] == MOST - BINS + 1));
  EXPECT(count == 0 || cells[count - 1] == (3 * count) - 1);
}

static void last_value(int count) {
#pragma omp target teams map(cells)
  {
    int offset = count % 7, last = -1;
#pragma omp distribute parallel for lastprivate(last)
    for (int i = 0; i < count; i++)
      last = offset + i;
    if (last >= 0)
      cells[0] = last;
  }
  EXPECT(count == 0 || cells[0] == (count % 7) + count - 1);
}

__attribute__((noinline)) static void bump(int *counter) {
#pragma omp atomic
  ++*counter;
}

static void atomics_on_a_teams_variable(int count) {
  // CHECK-NOT: :[[#@LINE+1]]:{{.*}} within one wave
#pragma omp target teams distribute map(cells)
  for (int i = 0; i < count; i++) {
    int counters[2] = {0};
    bump(&counters[i % 2]);
    cells[i] = counters[1];
  }
  EXPECT(cells[0] == 0 && cells[1] == 1);
}

static void visibly_empty(int *first) {
  int sum = 3;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(first[ : 1])
  for (const int *each = first + 1; each < first + 1; each++)
    sum += *each + 1;
  EXPECT_EQ(sum, 3);
}

int main(void) {
  const int counts[] = {0, 1, 77, MOST};
  for (int i = 0; i < 4; i++) {
    declaration_before(counts[i]);
    last_value(counts[i]);
  }
  atomics_on_a_teams_variable(100);
  visibly_empty(cells);
  return finish_on_device();
}

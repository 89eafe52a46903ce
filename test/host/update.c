// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `target update` moves exactly the elements that it names: of strided sections, of sections whose
// lengths are known only at run time, and of variables that are partly present.
//
// RUN: %compile-and-run
// SWEEP: clang
#include "check.h"

#include <stdbool.h>
#include <string.h>

enum { PLANES = 4, ROWS = 6, COLUMNS = 10, COUNT = PLANES * ROWS * COLUMNS };
static int cube[PLANES][ROWS][COLUMNS];

struct range {
  int first, count, step;
};

static bool holds(struct range range, int index) {
  int offset = index - range.first;
  return offset >= 0 && offset % range.step == 0 && offset / range.step < range.count;
}

// The device has 1, 2, 3... and the host zeros.
static void reset(void) {
  for (int i = 0; i < COUNT; i++)
    ((int *)cube)[i] = i + 1;
#pragma omp target update to(cube)
  memset(cube, 0, sizeof cube);
}

static void expect_section(struct range planes, struct range rows, struct range columns) {
  for (int i = 0; i < COUNT; i++) {
    bool moved = holds(planes, i / COLUMNS / ROWS) && holds(rows, i / COLUMNS % ROWS) &&
                 holds(columns, i % COLUMNS);
    EXPECT_EQ(((int *)cube)[i], moved ? i + 1 : 0);
  }
  reset();
}

static void strided(int three) {
  reset();
#pragma omp target update from(cube[1 : 2][0 : 3 : 2][1 : 3 : 3])
  expect_section((struct range){1, 2, 1}, (struct range){0, 3, 2}, (struct range){1, 3, 3});
#pragma omp target update from(cube[0 : 2 : 3][0 : 1][2 : three : 2])
  expect_section((struct range){0, 2, 3}, (struct range){0, 1, 1}, (struct range){2, 3, 2});
#pragma omp target update from(cube[1 : three][2 : three][4 : three])
  expect_section((struct range){1, 3, 1}, (struct range){2, 3, 1}, (struct range){4, 3, 1});

#pragma omp target update to(cube[0 : 4][1 : 2][0 : 5 : 2])
#pragma omp target update from(cube)
  EXPECT(cube[3][2][8] == 0 && cube[3][2][9] != 0 && cube[3][3][8] != 0);

  // clang 19 drops the stride of a section with one dimension.
#if __clang_major__ >= 22
  reset();
  int *flat = &cube[0][0][0];
#pragma omp target update from(flat[1 : three : 4])
  expect_section((struct range){0, 1, 1}, (struct range){0, 1, 1}, (struct range){1, 3, 4});

  struct {
    int before, member[8];
  } outer = {1, {1, 2, 3, 4, 5, 6, 7, 8}};
#pragma omp target enter data map(to : outer)
  memset(&outer, 0, sizeof outer);
#pragma omp target update from(outer.member[1 : 3 : 2])
  EXPECT(outer.member[0] == 0 && outer.member[1] == 2 && outer.member[5] == 6 && !outer.member[7]);
#pragma omp target exit data map(release : outer)
#endif
}

static void partly_present(void) {
  int a[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *p = a, absent = 9;
#pragma omp target enter data map(to : p[1 : 2])
#pragma omp target enter data map(to : p[5 : 1])
  memset(a, 0, sizeof a);
#pragma omp target update from(a, absent)
  EXPECT(!memcmp(a, (int[8]){0, 2, 3, 0, 0, 6}, sizeof a) && absent == 9);
#pragma omp target exit data map(release : p[1 : 2])
#pragma omp target exit data map(release : p[5 : 1])
}

int main(void) {
#pragma omp target data map(alloc : cube)
  strided(3);
  partly_present();
  return finish_on_device();
}

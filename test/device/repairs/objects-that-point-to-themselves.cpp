// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An object that points into itself, or at memory that it owns, survives a reduction, a region of a
// function that gets it by value, and copyprivate.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
#include "check.h"

// Like a short string.
class Cells {
public:
  Cells() = default;
  Cells(const Cells &other) { *this = other; }
  ~Cells() = default;
  Cells &operator=(const Cells &other) {
    for (int i = 0; i < 4 && this != &other; i++)
      first[i] = other.first[i];
    return *this;
  }
  int &operator[](int i) const { return first[i]; }

private:
  int room[4] = {0};
  int *first = room;
};
#pragma omp declare reduction(merge:Cells : omp_out[0] += omp_in[0])

static int total(Cells cells) { // NOLINT(performance-unnecessary-value-param): that is the test
  int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum)
  for (int i = 0; i < 4; i++)
    sum += cells[i];
  return sum;
}

int main() {
#pragma omp target
  {
    Cells cells;
    cells[3] = 100;
#pragma omp parallel for num_threads(70) reduction(merge : cells)
    for (int i = 0; i < 100; i++)
      cells[0] += i;
    EXPECT_EQ(total(cells), 5050);
  }
#pragma omp target parallel num_threads(4)
  {
    Cells own;
#pragma omp single copyprivate(own)
    own[2] = 9;
    EXPECT_EQ(own[2], 9);
  }
  return finish_on_device();
}

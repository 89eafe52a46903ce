// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A load that can read one of a few places in a constant table reads the right one.
// REQUIRES: passes
// RUN: %compile-and-run
#include "check.h"

#include <string.h>

#pragma omp begin declare target
static const struct {
  int sides;
  char name[12];
} shapes[] = {{3, "triangle"}, {4, "square"}, {5, "pentagon"}};

static int sides_of(const char *name) {
  for (int i = 0; i < 3; i++)
    if (strcmp(name, shapes[i].name) == 0)
      return shapes[i].sides;
  return 0;
}
#pragma omp end declare target

int main(void) {
  char names[3][12] = {"pentagon", "square", "triangle"};
  int sides[3] = {0};
#pragma omp target parallel for map(names, sides)
  for (int i = 0; i < 3; i++)
    sides[i] = sides_of(names[i]);
  EXPECT(sides[0] == 5 && sides[1] == 4 && sides[2] == 3);
  return finish_on_device();
}

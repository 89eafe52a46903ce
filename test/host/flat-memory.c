// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Once warm, regions take no more host memory, however many there are.
//
// UNSUPPORTED: sanitizer
// RUN: %compile && %t %if full || gpu %{ 1000000 %} %else %{ 4000 %}
// TIMEOUT: 900
#include "check.h"

#include <malloc.h>
#include <stdlib.h>

static int run(int count) {
  int total = 0;
  for (int i = 0; i < count; i++) {
#pragma omp target map(total)
    total++;
  }
  return total;
}

int main(int count, char **arguments) {
  int regions = (int)strtol(arguments[count - 1], NULL, 10);
  run(1000);
  long long before = (long long)mallinfo2().uordblks;
  EXPECT_EQ(run(regions), regions);
  long long growth = (long long)mallinfo2().uordblks - before;
  printf("the heap grew by %lld bytes in %d regions\n", growth, regions);
  EXPECT(growth < 32768);
  return finish_on_device();
}

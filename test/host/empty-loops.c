// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang gives a huge trip count for a loop that starts past its end. It costs no more teams than
// the device holds at once.
//
// RUN: %compile && env LIBOMPTARGET_KERNEL_TRACE=1 %t 2> trace
// RUN: grep -o ' teams=[0-9]*' trace | head -5 | sort -u | count 1
// SWEEP: clang
#include "check.h"

static int ran;

#define EMPTY(name, type, step)                                                                    \
  __attribute__((noinline)) static void name(type first, type last) {                              \
    _Pragma("omp target teams distribute parallel for map(ran)") for (type i = first; i < last;    \
                                                                      i += (step)) ran = 1;        \
  }
EMPTY(of_int, int, 1)
EMPTY(of_long, long, 1)
EMPTY(in_steps, int, 7)

int main(int count, char **arguments) {
  of_int(count, count); // the one of these whose trip count is 0
  of_int(5 * count, 3);
  of_int(100000 * count, -7);
  of_long(5L * count, 3);
  in_steps(500 * count, 3);
  EXPECT_EQ(ran, 0);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMPOpt comes to an end although a value passes through very many regions. Where it gives up,
// it can leave a kernel's sequential part to every thread.
// RUN: %compile -Rpass-missed=openmp-opt -Xoffload-linker -mllvm=-pass-remarks-missed=openmp-opt \
// RUN:   2> remarks && %t
// RUN: not grep fixpoint remarks
#include "check.h"

#define HAND_ON(to, from)                                                                          \
  int to;                                                                                          \
  _Pragma("omp parallel for") for (int i = 0; i < 1; i++)(to) = from;
#define FOUR(each, to, from) each(to##a, from) each(to##b, to##a) each(to##c, to##b) each(to, to##c)
#define HAND_ON_4(to, from) FOUR(HAND_ON, to, from)
#define HAND_ON_16(to, from)                                                                       \
  HAND_ON_4(to##d, from) HAND_ON_4(to##e, to##d) HAND_ON_4(to##f, to##e) HAND_ON_4(to, to##f)

int main(void) {
  int runs = 0;
#pragma omp target teams num_teams(1) map(runs)
  {
    int one = 1;
    HAND_ON_16(first, one)
    HAND_ON_16(second, first)
    HAND_ON_16(third, second)
    HAND_ON_16(last, third)
#pragma omp atomic
    runs += last;
  }
  EXPECT_EQ(runs, 1);
  return finish_on_device();
}

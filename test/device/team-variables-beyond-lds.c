// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team's threads share a variable that does not fit in LDS, also in a kernel that OpenMPOpt has
// converted to SPMD. So they do one of run-time size, which thread 0 alone asks for.
// RUN: %compile %if nvptx %{ -DNO_VARIABLE_LENGTH %} && %t
// SWEEP: clang
#include "check.h"

enum { ROWS = 5, N = 9000 };

int main(int argc, char **argv) {
  (void)argv;
  double ends[ROWS];
#pragma omp target teams distribute num_teams(2)
  for (int row = 0; row < ROWS; row++) {
    double work[N];
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      work[i] = row + i;
    ends[row] = work[1] + work[N - 1];
  }
  for (int row = 0; row < ROWS; row++)
    EXPECT_EQ(ends[row], 2 * row + N);

#ifndef NO_VARIABLE_LENGTH
#pragma omp target teams num_teams(ROWS)
  {
    int length = 99 + argc;
    double work[length];
#pragma omp parallel for
    for (int i = 0; i < length; i++)
      work[i] = i;
    ends[omp_get_team_num()] = work[1] + work[length - 1];
  }
  EXPECT(ends[0] == 100 && ends[ROWS - 1] == 100);
#endif
  return finish_on_device();
}

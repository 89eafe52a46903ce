// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The records of a reduction across teams stay inside their buffer, be they many or large.
//
// RUN: %compile-and-run
// RUN: %if full %{ %t more-than-64-MiB %}
#include "check.h"

enum { LENGTH = 512 };

int main(int count, char **arguments) {
  int teams = count > 1 ? 17000 : 1100;
  double sums[LENGTH] = {0};
#pragma omp target teams num_teams(teams) thread_limit(1) reduction(+ : sums[ : LENGTH]) map(sums)
  sums[omp_get_team_num() % 2 * (LENGTH - 1)] += 1;
  EXPECT_EQ(sums[0], teams / 2);
  EXPECT_EQ(sums[LENGTH - 1], teams / 2);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every form of the atomic construct, on mapped memory and on a team's own variables.
// RUN: %compile-and-run
#include "check.h"

enum { N = 150, SUM = N * (N - 1) / 2 };

struct tallies {
  unsigned char wraps, neighbour;
  short down;
  unsigned bits : 9, other_bits : 7;
  long tickets, swapped, wins, most;
  float sum, least;
  double doubled, reversed;
  int owner, seen;
};
#define INITIAL_TALLIES {.least = 1e9F, .doubled = 1, .reversed = 1, .owner = -1}

#pragma omp begin declare target
static void tally(struct tallies *t, int i, int *holders) {
  long ticket, old;
  int won, nobody = -1;
  long wide = i;
  float real = (float)i + 2;
#pragma omp atomic
  t->wraps += 3;
#pragma omp atomic update relaxed
  t->neighbour ^= 1;
#pragma omp atomic seq_cst
  t->down--;
#pragma omp atomic
  t->bits += 2;
#pragma omp atomic
  t->other_bits |= 1U << i % 7;
#pragma omp atomic
  t->sum += (float)i;
#pragma omp atomic
  t->doubled *= i % 16 ? 1 : 2;
#pragma omp atomic
  t->reversed = 5 - t->reversed;
#pragma omp atomic capture acq_rel
  ticket = t->tickets++;
  holders[ticket]++;
#pragma omp atomic capture
  {
    old = t->swapped;
    t->swapped = wide;
  }
#pragma omp atomic
  holders[N] += (int)old;
#pragma omp atomic compare
  t->most = t->most < wide ? wide : t->most;
#pragma omp atomic compare
  if (t->least > real) {
    t->least = real;
  }
#pragma omp atomic compare capture
  {
    won = t->owner == nobody;
    if (won) {
      t->owner = i;
    }
  }
#pragma omp atomic
  t->wins += won != 0;
#pragma omp atomic write release
  t->seen = 1;
}
#pragma omp end declare target

static void check_tallies(struct tallies t, const int *holders) {
  EXPECT(t.wraps == 3 * N % 256 && t.neighbour == 0 && t.down == -N);
  EXPECT(t.bits == 2 * N && t.other_bits == 127);
  EXPECT(t.sum == SUM && t.doubled == 1024 && t.reversed == 1);
  EXPECT(t.most == N - 1 && t.least == 2);
  EXPECT(t.wins == 1 && t.owner >= 0 && t.seen);
  EXPECT_EQ(holders[N] + t.swapped, SUM);
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += holders[i] != 1;
  EXPECT_EQ(wrong, 0);
}

static void on_mapped_memory(void) {
  struct tallies t = INITIAL_TALLIES;
  int holders[N + 1] = {0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70)
  for (int i = 0; i < N; i++)
    tally(&t, i, holders);
  check_tallies(t, holders);
}

static void on_variables_of_the_team(void) {
  struct tallies result;
  int holders[N + 1] = {0};
#pragma omp target map(from : result)
  {
    struct tallies t = INITIAL_TALLIES;
    tally(&t, 0, holders);
#pragma omp parallel for
    for (int i = 1; i < N; i++)
      tally(&t, i, holders);
    result = t;
  }
  check_tallies(result, holders);
}

int main(void) {
  on_mapped_memory();
  on_variables_of_the_team();
  return finish_on_device();
}

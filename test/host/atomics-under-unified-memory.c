// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every atomic operation works on what omp_target_alloc gives. With the passes it works on the
// host's own memory too, although the chip or the bus lacks it there; without them the simulator
// tells.
// REQUIRES: amdgpu, wave64, simulator
// RUN: %compile && env HSA_XNACK=1 %t allocated && env HSA_XNACK=1 OMPWAVE_SIM=%arch,%arch %t shared
// RUN: %if passes %{ env HSA_XNACK=1 %t host %} \
// RUN: %else %{ not env HSA_XNACK=1 %t host 2>&1 | grep 'dropped atomic' %}
// SWEEP: clang
// FULL-SWEEP: arch
#pragma omp requires unified_shared_memory

#include "check.h"

#include <stdlib.h>
#include <string.h>

void *llvm_omp_target_alloc_shared(size_t size, int device);

enum { N = 200, BINS = 8 };

struct cells {
  double sum, largest, bins[BINS];
  float difference;
  int count, least, tickets, counts[BINS];
  unsigned any, all, parity;
  long most;
  char small;
};

static void update(struct cells *c) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    c->sum += i;
#pragma omp atomic
    c->difference -= 1.0F;
#pragma omp atomic
    c->count -= 2;
#pragma omp atomic
    c->any |= 1U << i % 8;
#pragma omp atomic
    c->all &= ~(1U << i % 8);
#pragma omp atomic
    c->parity ^= i + 1U;
#pragma omp atomic
    c->small |= (char)(i % 4);
#pragma omp atomic compare
    c->least = i < c->least ? i : c->least;
#pragma omp atomic compare
    c->most = (long)i > c->most ? (long)i : c->most;
#pragma omp atomic compare
    c->largest = (double)i > c->largest ? (double)i : c->largest;
    int ticket;
#pragma omp atomic capture
    ticket = c->tickets--;
    EXPECT(ticket <= 0 && ticket > -N);
  }
  double *bins = c->bins;
  int *counts = c->counts;
#pragma omp target teams distribute parallel for reduction(+ : bins[ : BINS])                      \
    reduction(| : counts[ : BINS])
  for (int i = 0; i < N; i++) {
    bins[i % BINS] += 1;
    counts[i % BINS] |= i;
  }
}

// The passes leave an atomic of the device's scope alone, so the memory itself must allow it.
static void update_as_written(struct cells *c) {
#pragma omp target
  __scoped_atomic_fetch_or(&c->any, 0x100, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  EXPECT_EQ(c->any, 0x1ff);
}

int main(int argc, char **argv) {
  const char *kind = argv[argc - 1];
  struct cells *c = !strcmp(kind, "allocated") ? omp_target_alloc(sizeof *c, 0)
                    : !strcmp(kind, "shared")  ? llvm_omp_target_alloc_shared(sizeof *c, 1)
                                               : malloc(sizeof *c);
  *c = (struct cells){.least = 99, .all = 0xfff};
  update(c);
  EXPECT(c->sum == N * (N - 1) / 2.0 && c->difference == -N && c->largest == N - 1);
  EXPECT(c->count == -2 * N && c->least == 0 && c->most == N - 1 && c->tickets == -N);
  EXPECT(c->any == 0xff && c->all == 0xf00 && c->parity == N && c->small == 3);
  EXPECT(c->bins[1] == (double)N / BINS && c->counts[1] == 0xf9);
  if (!strcmp(kind, "host"))
    free(c);
  else
    update_as_written(c);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Seeded random directives on the sections of one array behave as a simple model says: which
// elements are present, and what the host and the device hold.
//
// RUN: %compile && for seed in 1 2 %if full %{ $(seq 3 40) %}; do %t $seed || exit; done
#include "check.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { N = 96, STEPS = 1500, UNDEFINED = -1 };

static int array[N];
static unsigned seed;

// The model. Every element of a mapping has the mapping's bounds, and the first has its count.
static struct {
  int first, end, count;
} cells[N];
static int host[N], device[N];

static int below(int limit) { return rand_r(&seed) % limit; }

static bool is_present(int i) { return cells[i].end > 0; }

static void copy(int *to, const int *from, int first, int length) {
  memcpy(to + first, from + first, length * sizeof *to);
}

static void model_enter(int first, int length, bool to, bool always) {
  bool is_new = !is_present(first);
  for (int i = first; is_new && i < first + length; i++) {
    cells[i].first = first;
    cells[i].end = first + length;
    device[i] = UNDEFINED;
  }
  cells[cells[first].first].count++;
  if (to && (is_new || always))
    copy(device, host, first, length);
}

static void model_exit(int first, int length, bool from, bool always, bool deletes) {
  if (!is_present(first))
    return;
  int start = cells[first].first, end = cells[first].end;
  cells[start].count = deletes ? 0 : cells[start].count - 1;
  if (from && (always || cells[start].count == 0))
    copy(host, device, first, length);
  if (cells[start].count == 0)
    memset(&cells[start], 0, (end - start) * sizeof *cells);
}

// A section lies in one mapping or in none, since anything else is an error.
static int length_from(int first) {
  int room = 1;
  while (first + room < N && cells[first + room].end == cells[first].end)
    room++;
  return 1 + below(room < 12 ? room : 12);
}

static void run_region(int first, int length, int value) {
  int *p = array;
  model_enter(first, length, true, false);
  device[first] = value;
  model_exit(first, length, true, false, false);
#pragma omp target map(p[first : length])
  p[first] = value;
}

static void step(int value) {
  int first = below(N), length = length_from(first), *p = array + first;
  int changed = below(N);
  array[changed] = host[changed] = value;
  switch (below(11)) {
  case 0: {
#pragma omp target enter data map(to : p[0 : length])
    model_enter(first, length, true, false);
    break;
  }
  case 1: {
#pragma omp target enter data map(always, to : p[0 : length])
    model_enter(first, length, true, true);
    break;
  }
  case 2: {
#pragma omp target enter data map(alloc : p[0 : length])
    model_enter(first, length, false, false);
    break;
  }
  case 3: {
#pragma omp target exit data map(from : p[0 : length])
    model_exit(first, length, true, false, false);
    break;
  }
  case 4: {
#pragma omp target exit data map(always, from : p[0 : length])
    model_exit(first, length, true, true, false);
    break;
  }
  case 5: {
#pragma omp target exit data map(release : p[0 : length])
    model_exit(first, length, false, false, false);
    break;
  }
  case 6: {
#pragma omp target exit data map(delete : p[0 : length])
    model_exit(first, length, false, false, true);
    break;
  }
  case 7: {
#pragma omp target update to(p[0 : length])
    copy(device, host, first, is_present(first) ? length : 0);
    break;
  }
  case 8: {
#pragma omp target update from(p[0 : length])
    copy(host, device, first, is_present(first) ? length : 0);
    break;
  }
  default:
    run_region(first, length, value + 1);
  }
}

int main(int count, char **arguments) {
  seed = (unsigned)strtoul(arguments[count - 1], NULL, 10);
  for (int value = 0; value < 2 * STEPS && !check_failure.line; value += 2) {
    step(value);
    for (int i = 0; i < N; i++) {
      EXPECT_EQ(omp_target_is_present(&array[i], omp_get_default_device()), is_present(i));
      if (host[i] != UNDEFINED)
        EXPECT_EQ(array[i], host[i]);
    }
  }
  return finish_on_device();
}

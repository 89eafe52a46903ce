// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Measures the simulator: its start, a small launch, and wave-instructions a second in a triad.
// docs/simulator.md has the commands.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LAUNCHES = 20000, ELEMENTS = 1 << 22, TRIADS = 5 };

static double seconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

typedef struct {
  double wall, cpu;
} times;

static times now(void) {
  return (times){seconds(CLOCK_MONOTONIC), seconds(CLOCK_PROCESS_CPUTIME_ID)};
}

static void print_since(times start, const char *what, int repeats) {
  times end = now();
  printf("%s: %.1f us, %.1f us of CPU time\n", what, (end.wall - start.wall) * 1e6 / repeats,
         (end.cpu - start.cpu) * 1e6 / repeats);
}

// The total so far, or 0 without OMPWAVE_SIM_COUNTS.
static double instructions_counted(void) {
  const char *path = getenv("OMPWAVE_SIM_COUNTS");
  FILE *file = path ? fopen(path, "r") : NULL;
  if (!file)
    return 0;
  const char key[] = "\"instructions\":";
  double total = 0;
  for (char line[1024]; fgets(line, sizeof line, file);)
    if (strstr(line, key))
      total += strtod(strstr(line, key) + strlen(key), NULL);
  fclose(file);
  return total;
}

static void launch_nothing(void) {
#pragma omp target
  {
  }
}

static void triad(double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < ELEMENTS; i++)
    a[i] = b[i] + 3 * c[i];
}

int main(void) {
  times start = now();
  launch_nothing();
  print_since(start, "first region", 1);

  start = now();
  for (int i = 0; i < LAUNCHES; i++)
    launch_nothing();
  print_since(start, "empty region", LAUNCHES);

  static double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++)
    b[i] = c[i] = i;
#pragma omp target data map(from : a) map(to : b, c)
  {
    triad(a, b, c);
    double before = instructions_counted();
    start = now();
    for (int i = 0; i < TRIADS; i++)
      triad(a, b, c);
    double cpu = now().cpu - start.cpu;
    print_since(start, "triad", TRIADS);
    double instructions = instructions_counted() - before;
    if (instructions > 0)
      printf("triad: %.1f million wave-instructions per CPU second\n", instructions / cpu * 1e-6);
  }
  for (int i = 0; i < ELEMENTS; i++)
    if (a[i] != 4.0 * i) {
      printf("wrong result at %d\n", i);
      return 1;
    }
  return 0;
}

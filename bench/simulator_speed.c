// Measures the simulator: its start, a small launch, and wave-instructions a second in a triad.
// docs/simulator.md has the commands.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LAUNCHES = 20000, ELEMENTS = 1 << 22, TRIADS = 20 };

static double seconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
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
  double start = seconds(CLOCK_MONOTONIC);
  launch_nothing();
  printf("first region: %.1f ms\n", (seconds(CLOCK_MONOTONIC) - start) * 1e3);

  start = seconds(CLOCK_MONOTONIC);
  for (int i = 0; i < LAUNCHES; i++)
    launch_nothing();
  printf("empty region: %.1f us\n", (seconds(CLOCK_MONOTONIC) - start) * 1e6 / LAUNCHES);

  static double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++)
    b[i] = c[i] = i;
#pragma omp target data map(from : a) map(to : b, c)
  {
    triad(a, b, c);
    double before = instructions_counted();
    double cpu_start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    start = seconds(CLOCK_MONOTONIC);
    for (int i = 0; i < TRIADS; i++)
      triad(a, b, c);
    double wall = seconds(CLOCK_MONOTONIC) - start;
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
    printf("triad: %.1f ms, on %.1f cores\n", wall * 1e3 / TRIADS, cpu / wall);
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

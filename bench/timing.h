// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What every benchmark program shares: its command line, `PROGRAM SIZE [RUNS]`, and the timing
// loop. A program prints the median time of one run in microseconds, and checks its result.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MIN_RUNS = 3, MAX_RUNS = 4000, TIME_BUDGET_US = 300000 };

static inline void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static inline long size_argument(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
  require(size >= 0, "usage: PROGRAM SIZE [RUNS]");
  return size;
}

static inline double now_us(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec * 1e-3;
}

static inline int compare_times(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

// Calls `run` RUNS times, or else until the time budget is spent, and returns how often it did.
// The first run starts the device, so it does not count against the budget.
static inline int measure(int argc, char **argv, void (*run)(void)) {
  static double times[MAX_RUNS];
  long fixed_runs = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  double spent = 0;
  int runs = 0;
  do {
    double start = now_us();
    run();
    times[runs] = now_us() - start;
    spent += runs > 0 ? times[runs] : 0;
    runs++;
  } while (runs < MAX_RUNS &&
           (fixed_runs > 0 ? runs < fixed_runs : runs < MIN_RUNS || spent < TIME_BUDGET_US));
  qsort(times, (size_t)runs, sizeof *times, compare_times);
  printf("%.2f\n", times[runs / 2]);
  return runs;
}

// Small whole numbers, so that every sum is exact in any order.
static inline double sample(long index, long salt) { return (double)((index * salt) % 13 + 1); }

static inline double *sample_array(long count, long salt) {
  double *values = (double *)malloc((size_t)count * sizeof *values);
  require(values != NULL, "host memory");
  for (long i = 0; i < count; i++)
    values[i] = sample(i, salt);
  return values;
}

static inline int sample_key(long index, long bins) {
  return (int)(((unsigned)index * 2654435761U >> 16) * bins >> 16);
}

// The sums of the first three powers of `count` samples.
static inline void add_moments(long count, long salt, double sums[3]) {
  for (long i = 0; i < count; i++) {
    double x = sample(i, salt);
    sums[0] += x;
    sums[1] += x * x;
    sums[2] += x * x * x;
  }
}

// Of the square matrices of samples with salts 3 and 5. Samples repeat after 13 rows and columns.
static inline void check_matrix_product(long n, const double *product) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double expected = i < 13 && j < 13 ? 0 : product[i % 13 * n + j % 13];
      for (long k = 0; i < 13 && j < 13 && k < n; k++)
        expected += sample(i * n + k, 3) * sample(k * n + j, 5);
      require(product[i * n + j] == expected, "the matrix product");
    }
}

#endif

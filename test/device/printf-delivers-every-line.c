// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Far more is printed than the ring holds, by all lanes at once and by two kernels. Each line is
// whole, each thread's lines are in order, and all are there when the region ends.
// RUN: %compile-and-run
#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KERNELS = 2, THREADS = 200, LINES = 16, LONGEST = 400 };

static int padding_of(int thread, int line) { return (thread * 7 + line * 53) % LONGEST; }

static void print_lines(int kernel, const char *padding) {
#pragma omp target teams distribute parallel for num_teams(2) map(to : padding[ : LONGEST]) nowait
  for (int thread = kernel * THREADS; thread < (kernel + 1) * THREADS; thread++)
    for (int line = 0; line < LINES; line++)
      printf("%d %d %.*s.\n", thread, line, padding_of(thread, line), padding);
}

static void check_lines(FILE *log, const char *padding) {
  int next_line[KERNELS * THREADS] = {0};
  char text[2 * LONGEST], expected[2 * LONGEST];
  while (fgets(text, sizeof text, log)) {
    int thread = (int)(strtoul(text, NULL, 10) % ((size_t)KERNELS * THREADS));
    int line = next_line[thread]++;
    snprintf(expected, sizeof expected, "%d %d %.*s.\n", thread, line, padding_of(thread, line),
             padding);
    EXPECT_EQ(strcmp(text, expected), 0);
  }
  for (int thread = 0; thread < KERNELS * THREADS; thread++)
    EXPECT_EQ(next_line[thread], LINES);
}

int main(void) {
  char padding[LONGEST];
  for (int i = 0; i < LONGEST; i++)
    padding[i] = (char)('a' + i % 26);
  int saved = dup(STDOUT_FILENO);
  FILE *log = tmpfile();
  if (saved < 0 || !log || dup2(fileno(log), STDOUT_FILENO) < 0)
    return 1;
  for (int kernel = 0; kernel < KERNELS; kernel++)
    print_lines(kernel, padding);
#pragma omp taskwait
  dup2(saved, STDOUT_FILENO);
  EXPECT_EQ(fseek(log, 0, SEEK_SET), 0);
  check_lines(log, padding);
  fclose(log);
  return finish_on_device();
}

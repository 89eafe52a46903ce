// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Checks for test programs, in C and C++. They work on the host and inside target regions.
//
//   EXPECT(sum > 0);
//   EXPECT_EQ(sum, 42);
//   return finish_on_device(); // or finish(), in a program that does not offload
#ifndef OMPWAVE_TEST_CHECK_H
#define OMPWAVE_TEST_CHECK_H

#include <stdio.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#define EXPECT(condition) check_equal(!!(condition), 1, #condition, __LINE__)
#define EXPECT_EQ(actual, expected)                                                                \
  check_equal((long long)(actual), (long long)(expected), #actual, __LINE__)

#pragma omp begin declare target
// The latest check that failed. A device keeps its own, so that checks do not depend on its printf.
struct check_failure {
  long long actual, expected;
  int line;
} check_failure;

static inline void check_equal(long long actual, long long expected, const char *text, int line) {
  if (actual == expected)
    return;
  check_failure.actual = actual;
  check_failure.expected = expected;
  check_failure.line = line;
#if defined(__AMDGCN__) || defined(__NVPTX__)
  (void)text;
#else
  fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, text, actual, expected);
#endif
}
#pragma omp end declare target

// Prints "ok" and gives 0 if every check on the host held.
static inline int finish(void) {
  if (check_failure.line)
    return 1;
  puts("ok");
  return 0;
}

#ifdef _OPENMP
// As finish(), but the default device must be a real one, and its checks must have held too.
static inline int finish_on_device(void) {
  struct check_failure failure = {0, 0, 0};
  int on_host = 1;
#pragma omp target map(tofrom : failure, on_host)
  {
    failure = check_failure;
    on_host = omp_is_initial_device();
  }
  if (on_host)
    fputs("target regions ran on the host\n", stderr);
  else if (failure.line)
    fprintf(stderr, "line %d, on the device: got %lld, not %lld\n", failure.line, failure.actual,
            failure.expected);
  return on_host || failure.line ? 1 : finish();
}
#endif

#endif

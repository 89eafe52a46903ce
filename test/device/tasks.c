// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks, taskgroups, taskloops and their reductions.
// RUN: %compile-and-run
// RUN: env OMP_CANCELLATION=true %t
// RUN: %compile-O0-and-run
// SWEEP: wave
// FULL-SWEEP: arch, clang
#include "check.h"

#pragma omp begin declare target
static int fibonacci(int n) {
  int a = 0, b = 0;
  if (n < 2)
    return n;
#pragma omp task shared(a) final(n < 4)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n % 2)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void dependences(void) {
  int x = 1, seen = 0;
#pragma omp task depend(out : x) shared(x)
  x += 2;
#pragma omp task depend(mutexinoutset : x) shared(x) priority(3) affinity(x)
  x *= 7;
#pragma omp task depend(in : x) depend(out : seen) shared(x, seen) if (0)
  seen = x;
#pragma omp taskwait depend(in : seen)
  EXPECT_EQ(seen, 21);
}

static void each_task_has_its_own_state(void) {
  int threads = omp_get_max_threads(), parts = 0;
  EXPECT(!omp_in_final() && !omp_in_explicit_task());
#pragma omp task final(1)
  {
    omp_set_num_threads(threads + 1);
#pragma omp task
    EXPECT(omp_in_final() && omp_in_explicit_task());
  }
  for (int deferred = 0; deferred < 2; deferred++) {
#pragma omp task untied shared(parts) if (deferred)
    {
      EXPECT(!omp_in_final() && omp_in_explicit_task());
      parts++;
#pragma omp taskyield
      parts++;
    }
#pragma omp taskwait
  }
  EXPECT_EQ(parts, 4);
  EXPECT_EQ(omp_get_max_threads(), threads);
}

// Each task starts with its own `done`, so that counts the iterations before this one in the task.
#define COUNT_CHUNKS(count, longest, ...)                                                          \
  do {                                                                                             \
    int done = 0, tasks = 0, most = 0, sum = 0, last = -1;                                         \
    PRAGMA(omp taskloop __VA_ARGS__ firstprivate(done) lastprivate(last) reduction(+ : tasks, sum) \
               reduction(max : most))                                                              \
    for (int i = 100; i > 31; i -= 3) {                                                            \
      tasks += done++ == 0;                                                                        \
      most = done > most ? done : most;                                                            \
      sum += last = i;                                                                             \
    }                                                                                              \
    EXPECT(tasks == (count) && most == (longest) && sum == 1541 && last == 34);                    \
  } while (0)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

static void taskloops(unsigned zero) {
  COUNT_CHUNKS(4, 6, grainsize(5));
  COUNT_CHUNKS(1, 23, grainsize(50));
  COUNT_CHUNKS(3, 8, num_tasks(3));
  COUNT_CHUNKS(23, 1, num_tasks(50));
#if __clang_major__ > 19
  COUNT_CHUNKS(5, 5, grainsize(strict : 5));
#endif
#pragma omp taskloop grainsize(1)
  for (unsigned i = 10; i < zero; i++)
    EXPECT(0);
}

static void cancelled_tasks_do_not_begin(void) {
  int begun = 0, ended = 0;
#pragma omp taskgroup
  for (int i = 0; i < 9; i++) {
#pragma omp task shared(begun, ended)
    {
      begun++;
#pragma omp cancel taskgroup if (i == 3)
      ended++;
    }
  }
#pragma omp task shared(ended) if (0)
  ended++;
  EXPECT(omp_get_cancellation() ? begun == 4 && ended == 4 : begun == 9 && ended == 10);
}
#pragma omp end declare target

static void reductions(void) {
  int sum = 0, bins[3] = {0}, product = 1;
#pragma omp target parallel num_threads(70) map(sum, bins, product)
  {
#pragma omp single
#pragma omp taskgroup task_reduction(+ : bins[ : 3]) task_reduction(* : product)
    for (int i = 1; i <= 6; i++) {
#pragma omp task in_reduction(+ : bins[ : 3]) in_reduction(* : product)
      {
        bins[i % 3] += i;
        product *= i;
      }
    }
#pragma omp for reduction(task, + : sum)
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(+ : sum)
      sum += i;
    }
  }
  EXPECT(sum == 4950 && bins[0] == 9 && bins[1] == 5 && bins[2] == 7 && product == 720);
}

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target
  {
    EXPECT_EQ(fibonacci(7), 13);
    each_task_has_its_own_state();
    taskloops(argc - 1);
    cancelled_tasks_do_not_begin();
  }
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(20)
  for (int i = 0; i < 40; i++) {
    EXPECT_EQ(fibonacci(i % 4), (i % 4 + 1) / 2);
    dependences();
    each_task_has_its_own_state();
  }
  reductions();
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program with one kernel that uses LDS and one that recurses.
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int total(int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) thread_limit(128)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target map(tofrom : argc)
  argc = fibonacci(argc + 5);
  return total(argc) != 28;
}

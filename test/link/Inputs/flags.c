// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Has what hardening, profiling and a linker's folding act on: an array on the stack, calls, signed
// arithmetic, equal variables, and kernels whose host code is the same.
#include <omp.h>

#pragma omp declare target
int first = 1, second = 1;
#pragma omp end declare target

__attribute__((noinline)) static long add_up(const int *values, int count) {
  long total = 0;
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}

static void raise_first(void) {
#pragma omp target
  first += omp_is_initial_device() ? 0 : 1;
}

static void raise_second(void) {
#pragma omp target
  second += omp_is_initial_device() ? 0 : 2;
}

int main(int argc, char **argv) {
  raise_first();
  raise_second();
  long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < 10; i++) {
    int local[16];
    for (int j = 0; j < 16; j++)
      local[j] = i * first + j * second;
    total += add_up(local, 15 + argc);
  }
  return total != 45 * 16 * 2 + 10 * 120 * 3;
}

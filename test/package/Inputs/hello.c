// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The least program that needs the device library, the host runtime and a device.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 1; i <= 100; i++)
    sum += omp_is_initial_device() ? 0 : i;
  printf("the device added up to %d\n", sum);
  return sum != 5050;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that uses the libraries. Compiled with OpenMP, it has a kernel of its own.
#include "library.h"

#ifdef _OPENMP
#include <omp.h>
#endif

int main(void) {
  int on_host = 0;
#ifdef _OPENMP
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
#endif
  return on_host || !total_is_right();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An image holds none of the functions that its program does not call, even without optimisation.
// REQUIRES: amdgpu, toolchain
// RUN: %compile -O0 && %t && strings %t > names.txt
// RUN: FileCheck %s --implicit-check-not={__atomic_,snprintf,strtod,_Rb_tree,__ctype,__ocml_} < names.txt
// SWEEP: clang
// CHECK: strspn
#include <ctype.h>
#include <math.h>
#include <omp.h>
#include <string.h>

int main(int argc, char **argv) {
  (void)argv;
  char text[] = "aab";
  size_t length = 0;
#pragma omp target map(length)
  length = omp_is_initial_device() ? 0 : strspn(text, &"ba"[argc]);
  return length == 2 ? 0 : 1;
}

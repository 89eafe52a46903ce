// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An image asks the host only for the services that its code uses, and a kernel has LDS for shared
// variables only if it has such variables. Nothing works out a result of printf that is not used.
// REQUIRES: simulator
// DEFINE: %{needs} = strings %t | grep -o '<ompwave needs [a-z ]*>' | sort -u | xargs
// RUN: %compile && test -z "$(%{needs} || true)"
// RUN: %compile -DPRINT && test "$(%{needs})" = '<ompwave needs output>'
// RUN: test -z "$(strings %t | grep result_of || true)"
// RUN: %compile -DSHARE && %{needs} | FileCheck %s --check-prefix=NEEDS
// RUN: env OMPWAVE_SIM_COUNTS=counts.txt %t
// On their own, LLVM 20 and 21 give the LDS of the second kernel to the first too.
// RUN: %if passes || clang-19 || clang-22 %{ FileCheck %s < counts.txt %}
// FULL-SWEEP: clang
// NEEDS: <ompwave needs heap> <ompwave needs state pool> <ompwave needs stop record>
// CHECK: "lds_bytes": {{[0-9][0-9]?}},
// CHECK-NEXT: "lds_bytes": {{[5-9][0-9][0-9]}},
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  (void)argv;
  int values[64];
#pragma omp target teams distribute parallel for map(from : values)
  for (int i = 0; i < 64; i++) {
    values[i] = omp_is_initial_device() ? -1 : i;
#ifdef PRINT
    printf("%d\n", i);
#endif
  }
#ifdef SHARE
#pragma omp target map(values)
  {
    int copy[63 + argc];
    void *volatile block = NULL;
    free(block); // keeps the kernel in generic mode
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      copy[i] = values[i];
    values[0] = copy[63];
  }
#endif
  return values[63] == 62 + argc ? 0 : 1;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host address of an `indirect` function leads to the device's, and other addresses stay.
// RUN: %compile-and-run
// SWEEP: clang
#include "check.h"

#include <stdint.h>

typedef int function(int);

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int negate(int x) { return -x; }
#pragma omp declare target to(twice, square, negate) indirect

#pragma omp begin declare target
#if defined(__AMDGCN__) || defined(__NVPTX__)
function *__llvm_omp_indirect_call_lookup(function *host_address);
#else
static function *__llvm_omp_indirect_call_lookup(function *host_address) { return host_address; }
#endif
#pragma omp end declare target

int main(void) {
  uintptr_t addresses[] = {(uintptr_t)twice, (uintptr_t)square, (uintptr_t)negate};
  int results[3];
#pragma omp target parallel for map(to : addresses) map(from : results)
  for (int i = 0; i < 3; i++) {
    results[i] = __llvm_omp_indirect_call_lookup((function *)addresses[i])(5);
    function *volatile on_device = square;
    EXPECT(__llvm_omp_indirect_call_lookup(on_device) == on_device);
    EXPECT(!__llvm_omp_indirect_call_lookup(NULL));
  }
  EXPECT(results[0] == 10 && results[1] == 25 && results[2] == -5);

  // A pointer that the region captures needs no look-up.
  function *volatile chosen = negate;
#pragma omp target map(from : results[0])
  results[0] = chosen(7);
  EXPECT_EQ(results[0], -7);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a deferred target region, clang passes the address of a firstprivate array itself, not that
// of the task's copy. So the region sees what was stored there after the construct.
// RUN: %compile -Wno-uninitialized && not %t 2>&1 | FileCheck %s
// CHECK: seen is 2, not 1
// TIDY: -Wno-uninitialized
#include "check.h"

int main(void) {
  int values[2] = {1, 1}, seen = 0;
  omp_event_handle_t changed;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task detach(changed) depend(out : seen)
    seen = -1;
#pragma omp target firstprivate(values) map(from : seen) depend(inout : seen) nowait
    seen = values[1];
    values[1] = 2;
    omp_fulfill_event(changed);
#pragma omp taskwait
  }
  EXPECT_EQ(seen, 1);
  return finish_on_device();
}

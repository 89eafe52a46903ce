// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With `requires unified_shared_memory` kernels use host memory, or the device is refused by name.
// On an APU with XNACK any program's maps leave the data in place.
//
// REQUIRES: simulator, gfx90a
// RUN: %compile -DUNIFIED
// RUN: env HSA_XNACK=1 %t in-place
// RUN: not %t in-place 2>&1 | FileCheck %s
// RUN: %compile
// RUN: env HSA_XNACK=1 OMPWAVE_SIM_APU=1 %t in-place
// RUN: env HSA_XNACK=1 OMPX_APU_MAPS=1 %t in-place
// RUN: env HSA_XNACK=1 %t copied
// RUN: env OMPWAVE_SIM_APU=1 %t copied
// SWEEP: clang
//
// CHECK: ompwave: {{.*}} requires unified_shared_memory, but device 0 (gfx90a{{.*}}) cannot use host memory: {{.*}}HSA_XNACK=1
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

#include "check.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int resident = 1, linked = 2;
#pragma omp declare target(resident)
#pragma omp declare target link(linked)

struct node {
  int value;
  struct node *next;
};

int main(int count, char **arguments) {
  struct node *tail = calloc(1, sizeof *tail), head = {3, tail};
  uintptr_t address = 0;
  resident = 10;
#pragma omp target update to(resident)
#pragma omp target map(head, head.next[0 : 1], linked, address)
  {
    head.next->value = head.value + resident + linked;
    address = (uintptr_t)head.next;
  }
  EXPECT_EQ(tail->value, 15);
  EXPECT_EQ(address == (uintptr_t)tail, strcmp(arguments[count - 1], "in-place") == 0);

#pragma omp target map(close, tofrom : head) map(head.next[0 : 1], address)
  {
    head.value = head.next->value;
    address = (uintptr_t)&head;
  }
  EXPECT(head.value == 15 && head.next == tail && address != (uintptr_t)&head);
  EXPECT(!omp_target_is_present(&head, 0) && !omp_target_is_present(tail, 0));

#ifdef UNIFIED
  EXPECT(omp_target_is_accessible(tail, sizeof *tail, 0));
  struct node *unmapped = &head;
  resident = 20;
#pragma omp target
  unmapped->next->value = resident++;
  EXPECT(tail->value == 20 && resident == 21);
  int copy = 0;
  EXPECT_EQ(omp_target_memcpy(&copy, tail, sizeof copy, 0, 0, omp_get_initial_device(), 0), 0);
  EXPECT_EQ(copy, 20);
#endif
  free(tail);
  return finish_on_device();
}

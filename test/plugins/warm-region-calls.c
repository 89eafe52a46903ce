// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Once warm, a region with small maps makes ROCr allocate and create nothing, and waits once.
//
// RUN: %cc -shared -fPIC %S/Inputs/hsa-shim.c -o libhsa-runtime64.so.1
// RUN: %compile
// RUN: for place in auto device host; do rm -f calls && \
// RUN:   OMPWAVE_SMALL_MAPS=$place SHIM_LOG=calls %S/Inputs/with-shim.sh %simdir %t && \
// RUN:   FileCheck %s < calls || exit; done
//
// CHECK: warm
// CHECK-NOT: {{allocate|create|allow_access|lock|free|destroy|executable}}
// CHECK: hsa_queue_add_write_index
// CHECK-NOT: {{allocate|create|allow_access|lock|free|destroy|executable}}
// CHECK: done
#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 5, REGIONS = 20, LENGTH = 32 };

// The shim appends to the same file.
static void mark(FILE *calls, const char *word) {
  fprintf(calls, "%s\n", word);
  fflush(calls);
}

static int count_waits(FILE *calls) {
  int waits = 0;
  char line[128];
  fseek(calls, 0, SEEK_SET);
  while (fgets(line, sizeof line, calls))
    waits = strcmp(line, "warm\n") == 0 ? 0 : waits + (strstr(line, "hsa_signal_wait") != NULL);
  return waits;
}

int main(void) {
  FILE *calls = fopen("calls", "a+");
  if (!calls)
    return 1;
  int a[LENGTH] = {0}, b[LENGTH] = {0}, sum = 0;
  for (int region = 0; region < WARM_UP + REGIONS; region++) {
    if (region == WARM_UP)
      mark(calls, "warm");
#pragma omp target teams distribute parallel for map(tofrom : a, b) reduction(+ : sum)
    for (int i = 0; i < LENGTH; i++) {
      b[i] += ++a[i];
      sum++;
    }
  }
  mark(calls, "done");
  // A region that has ended by the time the host looks needs no wait at all.
  EXPECT(count_waits(calls) <= REGIONS);
  EXPECT_EQ(sum, (WARM_UP + REGIONS) * LENGTH);
  EXPECT_EQ(b[LENGTH - 1], (WARM_UP + REGIONS) * (WARM_UP + REGIONS + 1) / 2);
  fclose(calls);
  return finish_on_device();
}

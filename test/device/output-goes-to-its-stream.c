// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device output takes its place among the host's, on the right stream. What cannot be printed is
// refused with a message, and the kernel goes on.
// RUN: %compile -fopenmp-version=51 && %t > out.txt 2> err.txt
// RUN: FileCheck %s --match-full-lines < out.txt
// RUN: FileCheck %s --match-full-lines --check-prefix=ERR < err.txt
// SWEEP: clang
#include "check.h"

int main(void) {
  puts("before");
#pragma omp target
  {
    fputs("one ", stdout);
    fprintf(stdout, "%d", 2);
    fputc('\n', stdout);
    EXPECT_EQ(fflush(stdout), 0);
    EXPECT_EQ(fprintf(stderr, "to %s\n", "stderr"), 10);
    // ERR: to stderr

    int count = 77;
    EXPECT_EQ(printf("lost%n\n", &count), -1);
    EXPECT_EQ(count, 77);
    // ERR-NEXT: ompwave: a printf on the device printed nothing: %n is not supported on a device
    const char *volatile format = "lost%Lf%s\n";
    EXPECT_EQ(printf(format, 1.0, 2.0, ""), -1);
    // ERR-NEXT: ompwave: {{.*}}: long double is not supported on a device
    EXPECT_EQ(printf("lost%*d\n", 1 << 30, 1), -1);
    // ERR-NEXT: ompwave: {{.*}}: a width or precision is above the limit of 1048576

#pragma omp error at(execution) severity(warning) message("100% %s sure")
    // ERR-NEXT: ompwave: {{.*}}output-goes-to-its-stream.c:[[@LINE-1]]: warning: 100% %s sure
  }
  puts("after");
  // CHECK: before
  // CHECK-NEXT: one 2
  // CHECK-NEXT: after
  return finish_on_device();
}

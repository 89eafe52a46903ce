// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LIBOMPTARGET_PROFILE writes a well-formed timeline, whatever the source file is called and
// however many threads offload.
//
// RUN: %compile -Xarch_host -gline-tables-only
// RUN: env LIBOMPTARGET_PROFILE=' run %%p.json ' %t
// RUN: %python %S/Inputs/list_profile.py run\ [0-9]*.json | FileCheck %s
// CHECK:      device 0: {{.*}} | host | 'target {{.*}}a "b"\\c\t\xe9.c:1' |
// CHECK-NEXT: | host | 'allocate: values' | {'bytes': 400000}
// CHECK-NEXT: | device | 'copy to device: values' | {'bytes': 400000}
// CHECK-NEXT: | device | '__omp_offloading_{{.*}}' | {'teams': 1, 'threads': {{[0-9]+}}}
// CHECK-NEXT: | device | 'copy to host: values' | {'bytes': 400000}
// CHECK-NEXT: | host | 'release: values' |
// CHECK-COUNT-20: | device | '__omp_offloading_
//
// A file that cannot be written is named, and the program goes on.
// RUN: env LIBOMPTARGET_PROFILE=no/folder.json %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: env LIBOMPTARGET_PROFILE=/dev/full %t 2>&1 | FileCheck %s --check-prefix=FULL
// BAD: ompwave: cannot write LIBOMPTARGET_PROFILE's file "no/folder.json": No such file
// FULL: ompwave: cannot write LIBOMPTARGET_PROFILE's file "/dev/full": No space left
// FULL-NOT: ompwave:
#include "check.h"

int values[100000];

int main(void) {
#line 1 "a \"b\"\\c\té.c"
#pragma omp target map(tofrom : values)
  values[5] = 1;
  EXPECT_EQ(values[5], 1);

#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 20; i++) {
#pragma omp target map(from : values[i : 1])
    values[i] = i;
  }
  EXPECT_EQ(values[19], 19);
  return finish_on_device();
}

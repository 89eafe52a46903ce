// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each bit of LIBOMPTARGET_INFO prints its own lines and no others, as does the kernel trace.
//
// RUN: %compile -gline-tables-only
// DEFINE: %{check} = FileCheck %s --implicit-check-not=ompwave: --check-prefix
// RUN: env LIBOMPTARGET_INFO=1 %t 2>&1 | %{check}=ITEMS
// RUN: env LIBOMPTARGET_INFO=2 %t 2>&1 | %{check}=EXISTS
// RUN: env LIBOMPTARGET_INFO=4 %t 2>&1 | %{check}=TABLE
// RUN: env LIBOMPTARGET_INFO=8 %t 2>&1 | %{check}=CHANGED
// RUN: env LIBOMPTARGET_INFO=0x10 %t 2>&1 | %{check}=LAUNCH
// RUN: env LIBOMPTARGET_INFO=32 %t 2>&1 | %{check}=COPY
// RUN: env LIBOMPTARGET_KERNEL_TRACE=1 %t 2>&1 | %{check}=TRACE
// RUN: %t set-by-program 2>&1 | %{check}=LAUNCH
// RUN: env LIBOMPTARGET_INFO=64 %t 2>&1 | grep 'ompwave: device 0: not mapped: absent'
#include <stdint.h>

void __tgt_set_info_flag(uint32_t mask);

int main(int argc, char **argv) {
  if (argc > 1)
    __tgt_set_info_flag(16);
  int values[100] = {0};
  char *absent = argv[0];
  // ITEMS: ompwave: device 0: target enter data at {{.*}}info.c:[[#@LINE+1]], with 1 list item
#pragma omp target enter data map(to : values)
  // ITEMS: ompwave: device 0: to: values (400 bytes)
  // CHANGED: ompwave: device 0: mapping created: values (400 bytes), {{.*}} references 1, holds 0
  // COPY: ompwave: device 0: copy to device: values (400 bytes), host [[PLACES:.*]]
  // TABLE: ompwave: device 0: mappings after target enter data at
  // TABLE: ompwave: device 0: values (400 bytes), {{.*}} references 1

#pragma omp target teams distribute parallel for num_teams(2) thread_limit(64)
  for (int i = 0; i < 100; i++)
    values[i] = i;
  // ITEMS: ompwave: device 0: target at
  // ITEMS: ompwave: device 0: tofrom: values (400 bytes), implicit
  // EXISTS: ompwave: device 0: mapping retained: values (400 bytes)
  // EXISTS: ompwave: device 0: mapping released: values (400 bytes), {{.*}} references 1, holds 0
  // LAUNCH: ompwave: device 0: launch __omp_offloading_{{.*}}: 2 teams of 64 threads in SPMD mode
  // TRACE: ompwave: device 0: kernel=__omp_offloading_{{.*}}_main_l{{[0-9]+}} mode=SPMD teams=2
  // TRACE-SAME: threads=64 requested_teams=2 requested_threads=64 trip_count=100
  // TRACE-SAME: vgprs={{[1-9][0-9]*}} sgprs={{[0-9]+}} lds={{[0-9]+}} scratch={{[0-9]+}}
  // TABLE: ompwave: device 0: mappings after target at
  // TABLE: ompwave: device 0: values (400 bytes), {{.*}} references 1

#pragma omp target exit data map(from : values) map(release : absent[0 : 0])
  // ITEMS: ompwave: device 0: target exit data at
  // ITEMS-DAG: ompwave: device 0: from: values (400 bytes)
  // ITEMS-DAG: ompwave: device 0: release: absent[0:0] (0 bytes)
  // EXISTS: ompwave: device 0: mapping released: values (400 bytes), {{.*}} references 0
  // CHANGED: ompwave: device 0: mapping removed: values (400 bytes)
  // COPY: ompwave: device 0: copy to host: values (400 bytes), host [[PLACES]]
  // TABLE: ompwave: device 0: mappings after target exit data at
  return values[99] != 99;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_STATS adds up each kernel's launches and each variable's copies, and finds the copies
// that moved data which had not changed.
//
// clang's own UBSan checks go wrong in some of these map clauses.
// RUN: %compile -g %if sanitize-undefined %{ -fno-sanitize=undefined %}
// RUN: env OMPWAVE_STATS=' On ' %t > table 2>&1
// RUN: FileCheck %s --input-file=table --check-prefixes=CHECK,%if simulator %{COUNTED%} %else %{TIMED%}
// RUN: env OMPWAVE_STATS=1 OMPWAVE_CHECK=maps OMPWAVE_SMALL_MAPS=host %t 2>&1 | FileCheck %s
// RUN: env OMPWAVE_STATS=0 %t 2>&1 | count 1
// RUN: env OMPWAVE_STATS=please %t 2>&1 | grep 'ignoring OMPWAVE_STATS="please"'
#include <omp.h>
#include <stdio.h>

enum { N = 4096 };

// CHECK: done
// CHECK-NEXT: ompwave: Kernels
// CHECK-NEXT: time launches each teams threads occupancy limit construct
// COUNTED-DAG: - 3 - 2 128 0% 100% {{.*}}stats.c:[[#@LINE+23]] in main
// COUNTED-DAG: - 1 - 1000 1024 100% 100% {{.*}}stats.c:[[#@LINE+33]] in main
// COUNTED: times on the simulator mean nothing
// TIMED-DAG: {{[1-9][0-9.]* [num]?s}} 3 {{[1-9][0-9.]* [num]?s}} 2 128 0% {{[1-9][0-9]+}}% {{.*}}stats.c:[[#@LINE+20]] in main
// TIMED-DAG: {{[1-9][0-9.]* [num]?s}} 1 {{[1-9][0-9.]* [num]?s}} 1000 {{[0-9]+}} [[FULL:[1-9][0-9]+]]% [[FULL]]% {{.*}}stats.c:[[#@LINE+30]] in main
// TIMED-NOT: simulator
// CHECK: ompwave: Copies
// CHECK-NEXT: to device copies to host copies variable
// CHECK-NEXT: 96.0 KiB 3 96.0 KiB 3 input ({{.*}}stats.c:[[#@LINE+11]])
// CHECK-NEXT: 32.0 KiB 1 32.1 KiB 2 output ({{.*}}stats.c:[[#@LINE+10]])
// CHECK-NEXT: 200 B 2 0 B 0 omp_target_memcpy
// CHECK-NEXT: 0 B 0 4 B 1 teams (
// CHECK-NEXT: Copies of data that had not changed
// CHECK-NEXT: to device copies to host copies variable and construct
// CHECK-NEXT: 32.0 KiB 1 96.0 KiB 3 input ({{.*}}) at {{.*}}stats.c:[[#@LINE+9]]
// CHECK-NEXT: 100 B 1 0 B 0 omp_target_memcpy at
// CHECK-NEXT: keep such data on the device
// CHECK-NOT: ompwave
int main(void) {
  static double input[N], output[N];
#pragma omp target data map(output[ : N])
  for (int step = 0; step < 3; step++) {
    input[N - 1] = step < 2 ? 1 : 2;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(128) map(input)
    for (int i = 0; i < N; i++)
      output[i] += input[i];
#pragma omp target update from(output[0 : 10]) if (step == 1)
  }
  void *block = omp_target_alloc(100, 0);
  for (int i = 0; i < 2; i++)
    omp_target_memcpy(block, input, 100, 0, 0, 0, omp_get_initial_device());
  omp_target_free(block, 0);

  int teams = 0;
#pragma omp target teams num_teams(1000) thread_limit(1024) map(from : teams) nowait
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0)
    teams = omp_get_num_teams();
#pragma omp taskwait
  puts("done");
  return teams != 1000;
}

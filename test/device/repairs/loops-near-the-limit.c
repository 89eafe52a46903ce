// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The step to a static loop's next chunk does not overflow. Running 2^31 iterations would take too
// long, so this reads the code.
// REQUIRES: passes, toolchain
// RUN: %offload -O0 --offload-device-only -S -emit-llvm %s -o - | FileCheck %s
// CHECK: call void @__kmpc_distribute_static_init_4(
// CHECK-COUNT-2: call i32 @llvm.sadd.sat.i32(
// CHECK: call void @__kmpc_for_static_init_4u(
// CHECK-COUNT-2: call i32 @llvm.uadd.sat.i32(
void mark(char *cells, int n) {
#pragma omp target teams distribute dist_schedule(static, 1000) is_device_ptr(cells)
  for (int i = 0; i < n; i++)
    cells[i] = 1;
#pragma omp target parallel for schedule(static, 1000) is_device_ptr(cells)
  for (unsigned i = 0; i < (unsigned)n; i++)
    cells[i] = 2;
}

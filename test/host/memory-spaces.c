// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each of OpenMP 6.0's routines for a set of devices gives memory that the host and a kernel can
// use.
//
// REQUIRES: clang-22
// RUN: %compile -fopenmp-version=60 && %t
// RUN: env OMP_TARGET_OFFLOAD=default %t refusals 2>&1 | FileCheck %s
#include "check.h"

static void use_allocator(omp_allocator_handle_t allocator) {
  int *cell = omp_alloc(sizeof *cell, allocator);
  *cell = 20;
#pragma omp target is_device_ptr(cell)
  *cell += !omp_is_initial_device();
  EXPECT_EQ(*cell, 21);
  omp_free(cell, allocator);
}

static void use_space(omp_memspace_handle_t space) {
  EXPECT_EQ(omp_get_memspace_num_resources(space), 1);
  space = omp_get_submemspace(space, 1, (int[]){0});
  omp_allocator_handle_t allocator = omp_init_allocator(space, 0, NULL);
  use_allocator(allocator);
  omp_destroy_allocator(allocator);
}

static int refusals(omp_memspace_handle_t space) {
  EXPECT(omp_get_device_memspace(99, space) == omp_null_mem_space);
  // CHECK: omp_get_device_memspace{{.*}} 99
  EXPECT(omp_get_devices_allocator(0, NULL, space) == omp_null_allocator);
  // CHECK: omp_get_devices_allocator{{.*}} the list of devices is empty
  EXPECT(omp_get_submemspace(space, 1, (int[]){1}) == omp_null_mem_space);
  // CHECK: there is no resource 1
  return finish_on_device();
  // CHECK: ok
}

int main(int count, char **arguments) {
  omp_memspace_handle_t space = omp_default_mem_space;
  if (count > 1)
    return refusals(space);
  int devices[] = {0};
  use_space(omp_get_device_memspace(0, space));
  use_space(omp_get_devices_memspace(1, devices, space));
  use_space(omp_get_device_and_host_memspace(0, space));
  use_space(omp_get_devices_and_host_memspace(1, devices, space));
  use_space(omp_get_devices_all_memspace(space));
  use_allocator(omp_get_device_allocator(0, space));
  use_allocator(omp_get_devices_allocator(1, devices, space));
  use_allocator(omp_get_device_and_host_allocator(0, space));
  use_allocator(omp_get_devices_and_host_allocator(1, devices, space));
  use_allocator(omp_get_devices_all_allocator(space));
  EXPECT(omp_get_device_memspace(omp_get_initial_device(), space) == space);
  return finish_on_device();
}

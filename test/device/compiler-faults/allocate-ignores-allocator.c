// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In device code clang never calls the runtime for an allocate directive, so traits have no effect.
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: on the device: got 0, not 1
#pragma omp requires dynamic_allocators
#include "check.h"

int main(void) {
#pragma omp target
  {
    omp_alloctrait_t traits[] = {{omp_atk_pool_size, 64}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 2, traits);
    volatile char whole_pool[64];
#pragma omp allocate(whole_pool) allocator(pool)
    whole_pool[0] = 1;
    EXPECT(!omp_alloc(whole_pool[0], pool));
  }
  return finish_on_device();
}

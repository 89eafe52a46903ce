// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A schedule, launch flag or map bit of a compiler that ompwave does not know is refused by name.
// RUN: %compile
// RUN: not %t schedule 2>&1 | FileCheck %s --check-prefix=SCHEDULE
// RUN: not %t flag 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: not %t map 2>&1 | FileCheck %s --check-prefix=MAP
// SCHEDULE: does not know the compiler's loop schedule 094
// FLAG: has the launch flags 0x100, which this ompwave does not know
// MAP: has the map type bits 0x20000, which this ompwave does not know
#include <stdint.h>

#pragma omp begin declare target
void __kmpc_for_static_init_4(void *where, int thread, int schedule, int *is_last, int *lower,
                              int *upper, int *stride, int step, int chunk);
#pragma omp end declare target
int __tgt_target_kernel(void *where, int64_t device, int teams, int threads, void *region,
                        void *arguments);
void __tgt_target_data_begin_mapper(void *where, int64_t device, int count, void **bases,
                                    void **begins, int64_t *sizes, int64_t *types, void **names,
                                    void **mappers);

int main(int argc, char **argv) {
  if (argv[argc - 1][0] == 'f') {
    uint64_t arguments[13] = {[0] = 3, [8] = 0x101}; // the version, and the flags
    __tgt_target_kernel(0, -1, 0, 0, &argc, arguments);
  } else if (argv[argc - 1][0] == 'm') {
    void *place = &argc;
    int64_t size = sizeof argc, type = 0x20001;
    __tgt_target_data_begin_mapper(0, -1, 1, &place, &place, &size, &type, 0, 0);
  } else {
#pragma omp target
    {
      int is_last, lower = 0, upper = 9, stride;
      __kmpc_for_static_init_4(0, 0, 94, &is_last, &lower, &upper, &stride, 1, 1);
    }
  }
}

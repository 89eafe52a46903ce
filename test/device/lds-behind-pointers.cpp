// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library finds its LDS in functions that a kernel reaches only through a pointer.
// RUN: %compile-and-run
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
struct Source {
  virtual int *allocate() const { return nullptr; }
  virtual ~Source() = default;
};

struct TeamMemory : Source {
  int *allocate() const override {
    return static_cast<int *>(omp_alloc(64 * sizeof(int), omp_pteam_mem_alloc));
  }
};

static void fill_and_check(int *block) {
  for (int i = 0; i < 64; i++)
    static_cast<volatile int *>(block)[i] = -1;
  EXPECT_EQ(omp_get_level(), 0);
  omp_free(block, omp_pteam_mem_alloc);
}
#pragma omp end declare target

int main() {
#pragma omp target
  {
    TeamMemory memory;
    const Source *volatile source = &memory;
    fill_and_check(source->allocate());
  }
#pragma omp target
#pragma omp task
  fill_and_check(TeamMemory().allocate());
  return finish_on_device();
}

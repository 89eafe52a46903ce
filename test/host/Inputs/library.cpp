// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library with a kernel, a device variable and a device constructor. NAME tells copies apart.
// TIDY: -DNAME=library -DSTART=1
#include <omp.h>

namespace {
#pragma omp begin declare target
struct Counter {
  Counter() noexcept : value(omp_is_initial_device() ? 0 : START) {}
  int value;
};
Counter counter;
#pragma omp end declare target
} // namespace

// Every copy of the library has this region, under one name.
template <typename T> void twice(T *values, int count) {
#pragma omp target teams distribute parallel for map(values[0 : count])
  for (int i = 0; i < count; i++)
    values[i] *= 2;
}

// Adds the next number from START on, and doubles.
extern "C" void NAME(int *values, int count) {
#pragma omp target map(values[0 : count])
  values[0] += counter.value++;
  twice(values, count);
}

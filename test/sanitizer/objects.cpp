// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// C++ objects, unoptimised. A function can be exempt, a thread can still wait for another, and
// -fsanitize=undefined stays with the host.
// REQUIRES: passes
// UNSUPPORTED: sanitizer
// RUN: %if gpu %{ export ASAN_OPTIONS=detect_leaks=0 %}
// RUN: %offload -O0 -g -fsanitize=address,undefined -fgpu-sanitize -Wno-option-ignored %s -o %t
// RUN: %t && %t each 2>&1 | FileCheck %s
// FULL-SWEEP: clang
#include "Inputs/mistakes.h"

#include <atomic>

#pragma omp begin declare target
struct counted {
  int value = 1;
  ~counted() { value = 0; }
};

namespace grid {
long widths[3] = {1, 2, 3};
}

__attribute__((disable_sanitizer_instrumentation)) static long unchecked(const long *address) {
  return *address;
}
#pragma omp end declare target

static void overruns_array(int slip) {
#pragma omp target
  {
    auto *objects = new counted[3];
    EXPECT_EQ(objects[2 + slip].value, 1);
    delete[] objects;
  }
  // CHECK: AddressSanitizer: heap-buffer-overflow: read of 4 bytes
  // CHECK-NEXT: objects.cpp:[[@LINE-4]]
  // CHECK-NEXT: is 0 bytes past the end of a heap block (20 bytes
}

static void each_thread_deletes(int slip) {
#pragma omp target
  {
    int *shared = new int;
#pragma omp parallel num_threads(2) if (slip)
    delete shared; // NOLINT(clang-analyzer-cplusplus.NewDelete)
  }
  // CHECK: ompwave: {{AddressSanitizer: double-free|free got a pointer that is no live block}}
}

static void overruns_in_lambda(int slip) {
#pragma omp target
  {
    EXPECT_EQ(unchecked(grid::widths + 3), 0);
    auto width = [&](int i) { return grid::widths[i + slip]; };
    EXPECT_EQ(width(2), 3);
  }
  // CHECK: AddressSanitizer: global-buffer-overflow: read of 8 bytes
  // CHECK-NEXT: objects.cpp:[[@LINE-4]] in operator()
  // CHECK-NEXT: is 0 bytes past the end of the global variable widths (24 bytes
}

static void overruns_under_lock(int slip) {
  int word = 0, counts[4] = {};
#pragma omp target parallel num_threads(4) map(word, counts)
  {
    auto &lock = reinterpret_cast<std::atomic<int> &>(word);
    for (int seen = 0; !lock.compare_exchange_weak(seen, 1);)
      seen = 0;
#pragma omp atomic
    counts[omp_get_thread_num() + slip] += 2;
    lock = 0;
  }
  // CHECK: AddressSanitizer: heap-buffer-overflow: write of 4 bytes
  // CHECK-NEXT: objects.cpp:[[@LINE-4]]
  // CHECK-NEXT: is 0 bytes past the end of the mapped variable counts (16 bytes
  EXPECT_EQ(counts[3], 2);
}

// CHECK: {{^}}ok
int main(int argc, char ** /*argv*/) {
  mistake *const all[] = {overruns_array, each_thread_deletes, overruns_in_lambda,
                          overruns_under_lock, nullptr};
  return run_mistakes(all, argc);
}

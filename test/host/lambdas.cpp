// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// C++ in map clauses: `this`, references, lambdas' captures, and a static object whose destructor
// offloads after main has returned.
//
// RUN: %compile -Wno-openmp-mapping && %t | FileCheck %s
// RUN: %if simulator %{ %cc -fno-sanitize=all -shared -fPIC %S/../plugins/Inputs/hsa-shim.c -o libhsa-runtime64.so.1 %}
// TSan keeps exit handlers itself, where the runtime cannot postpone those of a driver.
// RUN: %if simulator && !sanitize-thread %{ %S/../plugins/Inputs/with-shim.sh %simdir %t | FileCheck %s %}
// SWEEP: clang
#include "check.h"

namespace {

constexpr int N = 16;

class Buffer {
public:
  Buffer() noexcept = default;
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;

  void map() {
    data = new int[N]();
#pragma omp target enter data map(to : this[0 : 1], data[0 : N])
  }
  void add(int amount) {
#pragma omp target
    data[1] += amount * scale;
  }
  ~Buffer() {
    add(1);
#pragma omp target exit data map(from : data[0 : N]) map(release : this[0 : 1])
    printf("at exit: %d\n", data[1]);
    delete[] data;
  }

private:
  int scale = 10;
  int *data = nullptr;
};

Buffer buffer;

template <typename Body> void on_device(Body body) {
#pragma omp target
  body();
}

// Counts its copies on the host.
struct Counted {
  static inline int live;
  int value = 1;
  Counted() { count(1); }
  Counted(const Counted &other) : value(other.value) { count(1); }
  Counted &operator=(const Counted &) = delete;
  ~Counted() { count(-1); }
  static void count(int change) {
#if !defined(__AMDGCN__) && !defined(__NVPTX__)
    __atomic_add_fetch(&live, change, __ATOMIC_RELAXED);
#else
    (void)change;
#endif
  }
};

void maps_reference_member() {
  int number = 1;
  struct {
    char unmapped;
    double scale;
    int &reference;
  } holder = {0, 3, number};
#pragma omp target map(holder.reference, holder.scale)
  holder.reference *= holder.scale;
  EXPECT_EQ(number, 3);
}

void destroys_private_copies() {
  Counted counted;
  int sum = 0;
  for (int i = 0; i < 10; i++) {
#pragma omp target nowait depend(inout : sum) firstprivate(counted) map(sum)
    sum += counted.value;
  }
#pragma omp taskwait
  EXPECT_EQ(sum, 10);
  EXPECT_EQ(Counted::live, 1);
}

} // namespace

int main() {
  int array[N] = {1}, scalar = 2, *pointer = array;
  int &reference = scalar;
#pragma omp target map(reference)
  reference++;
  EXPECT_EQ(scalar, 3);

#pragma omp target data map(array, scalar)
  {
    on_device([&] { array[1] = scalar++; });
    on_device([=] { pointer[2] = pointer[1] + 1; });
  }
  EXPECT_EQ(array[1], 3);
  EXPECT_EQ(array[2], 4);
  EXPECT_EQ(scalar, 4);
  EXPECT(!omp_target_is_present(array, omp_get_default_device()));

  maps_reference_member();
  destroys_private_copies();
  buffer.map();
  buffer.add(2);
  // CHECK: ok
  // CHECK: at exit: 30
  return finish_on_device();
}

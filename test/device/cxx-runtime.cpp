// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What C++ needs at run time: constructors and destructors of globals, function-local statics,
// virtual calls, new and delete, and containers.
// UNSUPPORTED: nvptx && clang-19
// RUN: %compile && %t | FileCheck %s
// For NVPTX, clang leaves a pure virtual function's slot null.
// RUN: %if amdgpu %{ not %t pure 2>&1 | FileCheck %s --check-prefix=PURE %}
// RUN: not %t at range 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %if full %{ %compile -O0 && %t | FileCheck %s %}
// FULL-SWEEP: clang
// CHECK: constructed on the device
// CHECK: ok
// CHECK: destroyed on the device, at 8
// PURE: ompwave: {{.*}}a pure virtual function was called
// RANGE: ompwave: {{.*}}std::out_of_range was thrown
#include "check.h"

#include <cstdint>
#include <new>
#include <vector>

#pragma omp begin declare target
struct Global {
  int *value;
  Global() noexcept : value(new (std::nothrow) int(7)) {
    if (!omp_is_initial_device())
      puts("constructed on the device");
  }
  ~Global() {
    if (!omp_is_initial_device())
      printf("destroyed on the device, at %d\n", *value);
    delete value;
  }
};
Global global;

struct Shape {
  explicit Shape(bool calls_too_early) {
    Shape *volatile self = this;
    if (calls_too_early)
      self->area();
  }
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  explicit Square(int side) : Shape(side < 0), side(side) {}
  int area() const override { return side * side; }
};

struct alignas(128) Line : Shape {
  Line() : Shape(false) {}
  int area() const override { return reinterpret_cast<uintptr_t>(this) % alignof(Line); }
};

int initializations;

struct Table {
  int entries[50];
  Table() {
#pragma omp atomic
    initializations++;
    for (int i = 0; i < 50; i++)
      entries[i] = i + initializations;
  }
};

int look_up(int index) {
  static Table table;
  return table.entries[index];
}

int sum_of_vector(int count, int index) {
  std::vector<int> values;
  for (int i = 0; i < count; i++)
    values.push_back(i); // NOLINT(performance-inefficient-vector-operation): it is meant to grow
  int sum = values.at(index);
  for (int value : values)
    sum += value;
  return sum;
}

void add_in_task(int &sum, int value) {
#pragma omp task in_reduction(+ : sum)
  sum += value;
}

// Each task has a copy of its own, and each copy is destroyed.
struct Counted {
  int *alive;
  explicit Counted(int *alive) : alive(alive) { ++*alive; }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { --*alive; }
};

void copy_into_tasks() {
  int alive = 0;
  Counted counted(&alive);
#pragma omp task firstprivate(counted)
  EXPECT_EQ(*counted.alive, 2);
#pragma omp taskloop firstprivate(counted) num_tasks(3)
  for (int i = 0; i < 9; i++)
    EXPECT(*counted.alive > 1);
  EXPECT_EQ(alive, 1);
}
#pragma omp end declare target

int main(int argc, char ** /*argv*/) {
#pragma omp target
  {
    EXPECT_EQ(++*global.value, 8);
    delete new Square(argc == 2 ? -1 : 1);
    EXPECT_EQ(sum_of_vector(20, argc == 3 ? 20 : 1), 191);
    delete[] new Line[3];
    copy_into_tasks();
#ifdef __NVPTX__
    look_up(0); // see compiler-faults/local-static-for-nvptx.cpp
#endif
  }
  int sum = 0;
#pragma omp target parallel num_threads(8) map(sum)
  {
    int &original = sum;
#pragma omp for reduction(task, + : sum)
    for (int i = 0; i < 8; i++)
      add_in_task(original, i);
  }
  EXPECT_EQ(sum, 28);
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < 100; i++) {
    Shape *shape = i % 3 ? static_cast<Shape *>(new Square(i)) : new Line;
    EXPECT_EQ(shape->area(), i % 3 ? i * i : 0);
    delete shape;
  }
#pragma omp target teams distribute parallel for num_teams(3)
  for (int i = 0; i < 150; i++)
    EXPECT_EQ(look_up(49 - i % 50), 50 - i % 50);
  return finish_on_device();
}

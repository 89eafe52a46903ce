// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device's objects last as long as the host's, in the program and in a library, and a region runs
// at every stage of exit, even if it is the program's first.
//
// RUN: %clangxx --offload-arch=%arch -O2 -shared -fPIC %s -DLIBRARY -o libuser.so
// RUN: %compile ./libuser.so
// RUN: %t | FileCheck %s
// RUN: %t used-in-main | FileCheck %s
// CHECK:      handler: 1
// CHECK-NEXT: program's object: 1
// CHECK-DAG:  destructor function: 1
// CHECK-DAG:  library's object: 1
// SWEEP: clang
#include <cstdio>
#include <cstdlib>
#include <omp.h>

namespace {
#pragma omp begin declare target
struct Table {
  volatile int is_alive = !omp_is_initial_device();
  ~Table() { is_alive = 0; }
};
Table table;
#pragma omp end declare target

void report(const char *who) {
  int seen = -1;
#pragma omp target map(from : seen)
  seen = table.is_alive;
  std::printf("%s: %d\n", who, seen);
}

struct User {
  const char *name;
  ~User() { report(name); }
};
} // namespace

#ifdef LIBRARY
static User user{"library's object"};
void in_library() {}
#else
static User user{"program's object"};
void in_library();

__attribute__((destructor)) static void last() {
  int on_device = 0;
#pragma omp target map(from : on_device)
  on_device = !omp_is_initial_device();
  std::printf("destructor function: %d\n", on_device);
}

int main(int count, char **) {
  in_library();
  std::atexit([] { report("handler"); });
  if (count > 1)
    report("main");
}
#endif

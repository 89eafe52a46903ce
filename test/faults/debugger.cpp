// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// At a device's fault a debugger stops the thread that launched the kernel, within its construct.
// When it lets the program go on, that ends as it would have.
//
// REQUIRES: gdb
// UNSUPPORTED: sanitizer
// RUN: %compile -g -O1 -fopenmp-version=51
// RUN: for case in main thread chain assertion absent; do \
// RUN:   { gdb -nx -batch -iex 'set auto-load off' -iex 'set debuginfod enabled off' \
// RUN:     -ex run -ex backtrace -ex continue --args %t $case 2>&1 || true; } | \
// RUN:   FileCheck %s --check-prefixes=ALL,${case^^} || exit; done
// RUN: gdb -nx -batch -ex run --args %t exit 2>&1 | FileCheck %s --check-prefix=EXIT --implicit-check-not=SIGABRT
// EXIT: exited with code 03
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// ALL: ompwave:
// ALL: received signal SIGABRT

__attribute__((noinline)) static void *write_through(void *pointer) {
// MAIN: write_through{{.*}} at {{.*}}debugger.cpp:[[#@LINE+4]]
// MAIN: main {{.*}} at {{.*}}debugger.cpp
// THREAD: write_through{{.*}} at {{.*}}debugger.cpp:[[#@LINE+2]]
// THREAD-NOT: in main
#pragma omp target is_device_ptr(pointer)
  static_cast<int *>(pointer)[1] = 1;
  return pointer;
}

// The second time round, no thread would wait within these constructs.
static void in_a_chain(int *pointer) {
  int count = 0;
#pragma omp target data map(count)
  {
    for (int step = 0; step < 3; step++) {
// CHAIN: at {{.*}}debugger.cpp:[[#@LINE+1]]
#pragma omp target nowait depend(inout : count) map(count) is_device_ptr(pointer)
      if (++count == 2)
        pointer[count] = 1;
    }
#pragma omp taskwait
  }
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  if (strcmp(name, "main") == 0) {
    write_through(nullptr);
  } else if (strcmp(name, "thread") == 0) {
    pthread_t thread;
    pthread_create(&thread, nullptr, write_through, nullptr);
    pthread_join(thread, nullptr);
  } else if (strcmp(name, "chain") == 0) {
    in_a_chain(nullptr);
  } else if (strcmp(name, "assertion") == 0) {
// ASSERTION: main {{.*}} at {{.*}}debugger.cpp:[[#@LINE+1]]
#pragma omp target
    assert(argc == 0);
  } else if (strcmp(name, "absent") == 0) {
// ABSENT: main {{.*}} at {{.*}}debugger.cpp:[[#@LINE+1]]
#pragma omp target update to(present : argc)
  } else {
#pragma omp target
    exit(3);
  }
}

// gdb can lose a race with the threads of a process that exits.
// ALL: {{exited with code 01|get registers: No such process}}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A process may fork before it first uses a device; a later child is told why it cannot. A program
// that ends with target tasks in flight lets them finish.
//
// RUN: %compile
// libomp leaks in a forked child, and lists the devices when it starts a tool.
// RUN: env OMP_TOOL=disabled ASAN_OPTIONS=detect_leaks=0 %t fork-first 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: %t fork-later 2>&1 | FileCheck %s --check-prefix=LATER
// RUN: %t exit 2>&1 | FileCheck %s --check-prefix=EXIT
// RUN: %if full %{ %t stuck 2>&1 | FileCheck %s --check-prefix=STUCK %}
//
// FIRST-NOT: ompwave
// FIRST: child: 0
// LATER: ompwave: a forked process cannot use the devices that its parent had listed or used
// LATER: child: 1
// EXIT-NOT: ompwave
// EXIT: total at exit: 20
// STUCK: ompwave: target tasks were still unfinished 10 seconds after exit or dlclose
#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int total;

static int run_child(void) {
  fflush(stdout);
  if (fork() == 0)
    exit(finish_on_device());
  int status = 0;
  wait(&status);
  printf("child: %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);
  return finish_on_device();
}

static void print_total(void) { printf("total at exit: %d\n", total); }

int main(int count, char **arguments) {
  const char *test = arguments[count - 1];
  if (strcmp(test, "fork-later") == 0 && finish_on_device())
    return 1;
  if (strcmp(test, "stuck") == 0) {
#pragma omp target nowait map(total)
    while (__atomic_add_fetch(&total, 2, __ATOMIC_RELAXED) != 1)
      continue;
    return 0;
  }
  if (strcmp(test, "exit") != 0)
    return run_child();
  atexit(print_total);
  for (int i = 0; i < 20; i++) {
#pragma omp target nowait map(total) depend(inout : total)
    total += !omp_is_initial_device();
  }
  return 0;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks and their dependences, as clang emits them for the host and for a device.
#ifndef OMPWAVE_TASK_ABI_H
#define OMPWAVE_TASK_ABI_H

#include <stddef.h>
#include <stdint.h>

struct clang_task;
typedef int32_t task_function(int32_t gtid, struct clang_task *task);

// kmp_task_t. The task's private variables follow it.
struct clang_task {
  void *shareds;
  task_function *routine;
  int32_t part;                    // where an untied task goes on
  task_function *destroy_privates; // if TASK_HAS_DESTRUCTORS
  uintptr_t priority;
};
_Static_assert(sizeof(struct clang_task) == 40, "clang's kmp_task_t");

enum { TASK_TIED = 0x1, TASK_FINAL = 0x2, TASK_HAS_DESTRUCTORS = 0x8, TASK_DETACHED = 0x40 };

// kmp_depend_info
struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t kind;
};
_Static_assert(sizeof(struct dependence) == 24, "clang's kmp_depend_info");

enum { DEPEND_IN = 0x1, DEPEND_OUT = 0x2, DEPEND_INOUTSET = 0x8, DEPEND_ALL_MEMORY = 0x80 };

#endif

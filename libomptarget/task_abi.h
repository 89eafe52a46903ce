// libomp's tasks and dependences, as clang emits them.
#ifndef OMPWAVE_TASK_ABI_H
#define OMPWAVE_TASK_ABI_H

#include <stddef.h>
#include <stdint.h>

struct task;
typedef int32_t task_entry(int32_t thread, struct task *task);

// kmp_task_t. The task's private variables follow it.
struct task {
  void *shareds;
  task_entry *entry;
  int32_t part;
  task_entry *destructors; // if TASK_HAS_DESTRUCTORS
  void *priority;
};
enum { TASK_TIED = 1, TASK_HAS_DESTRUCTORS = 8 };

// kmp_depend_info_t
struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t kind;
};
enum { DEPEND_IN = 1, DEPEND_OUT = 2, DEPEND_ALL_MEMORY = 0x80 };

#endif

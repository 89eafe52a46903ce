// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What both plugins do around their driver: bind its functions, and blame a kernel.
#ifndef OMPWAVE_DRIVER_H
#define OMPWAVE_DRIVER_H

#include "plugin.h"

// For each thread of a kernel whose depth of calls the compiler could not bound.
enum { DEFAULT_STACK_BYTES = 16 * 1024 };

struct driver_function {
  const char *name;
  void *pointer; // the address of the function pointer to set
};

// `library` is from dlopen, and `title` names it in the message if it lacks a function.
enum status bind_driver(void *library, const char *title, const struct driver_function *functions,
                        size_t count);

void add_fault_suspect(struct device_fault *fault, const struct plugin_kernel *kernel);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif

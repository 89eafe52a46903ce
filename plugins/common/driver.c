// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What both plugins do around their driver.
#include "driver.h"

#include <dlfcn.h>
#include <string.h>

enum status bind_driver(void *library, const char *title, const struct driver_function *functions,
                        size_t count) {
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(library, functions[i].name);
    if (!address)
      return fail("%s is too old: it has no %s", title, functions[i].name);
    memcpy(functions[i].pointer, (const void *)&address, sizeof address);
  }
  return STATUS_OK;
}

void add_fault_suspect(struct device_fault *fault, const struct plugin_kernel *kernel) {
  for (size_t i = 0; i < fault->suspect_count; i++)
    if (fault->suspects[i] == kernel)
      return;
  if (fault->suspect_count < MAX_FAULT_SUSPECTS)
    fault->suspects[fault->suspect_count++] = kernel;
  fault->kernel = fault->suspect_count == 1 ? kernel : NULL;
}

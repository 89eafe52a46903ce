// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points through which a library's constructor and exit handler announce its code.
#include "images/loader.h"
#include "images/registry.h"
#include "launch/target_task.h"
#include "process/lifetime.h"
#include "support/process_state.h"

#include <dlfcn.h>
#include <link.h>

static bool is_in_executable(const void *address) {
  struct link_map *object;
  return dladdr1(address, &(Dl_info){0}, (void **)&object, RTLD_DL_LINKMAP) && !object->l_name[0];
}

EXPORT void __tgt_register_requires(int64_t flags) { registry_require((uint64_t)flags); }

EXPORT void __tgt_register_lib(const struct library_descriptor *descriptor) {
  registry_add(descriptor);
}

EXPORT void __tgt_unregister_lib(const struct library_descriptor *descriptor) {
  if (process_is_forked())
    return;
  if (is_in_executable(descriptor))
    note_exit();
  // At exit a library stays in memory, and later exit handlers may still run its kernels.
  if (process_is_exiting()) {
    const struct library *library = registry_find(descriptor);
    if (library)
      finish_at_exit(library);
    return;
  }
  finish_target_tasks();
  struct library *library = registry_take(descriptor);
  if (!library)
    return;
  for (int number = 0; device_at(number); number++)
    images_drop(device_at(number), library);
  library_destroy(library);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds libomp's functions behind the runtime's wrappers.
#include "launch/libomp.h"

#include "ompwave/status.h"
#include "support/report.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>

const struct ident runtime_ident = {.location = ";unknown;unknown;0;0;;"};

static struct libomp found = {.is_hidden = true};

static void *find(const char *name) {
  void *function = dlvsym(RTLD_DEFAULT, name, "VERSION");
  if (!function) {
    fail("the OpenMP runtime has no %s", name);
    exit_with_failure(NULL);
  }
  void *first = dlsym(dlopen(NULL, RTLD_LAZY), name);
  found.is_hidden &= first && first != function;
  return function;
}

static void find_all(void) {
  found.allocate_target_task = (allocate_function *)find("__kmpc_omp_target_task_alloc");
  found.submit = (submit_function *)find("__kmpc_omp_task");
  found.submit_after = (submit_after_function *)find("__kmpc_omp_task_with_deps");
  found.begin_group = (group_function *)find("__kmpc_taskgroup");
  found.get_default_device = (int (*)(void))find("omp_get_default_device");
  found.set_default_device = (void (*)(int))find("omp_set_default_device");
  found.may_cancel = omp_get_cancellation();
}

const struct libomp *libomp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_all);
  return &found;
}

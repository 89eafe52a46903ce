// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds libhsa-runtime64, binds its functions and starts it. Only this file knows of the simulator.
#include "rocr.h"

#include "common/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROCR_LIBRARY "libhsa-runtime64.so.1"
#define KERNEL_DRIVER "/dev/kfd"

struct rocr hsa;
const char *path_to_library_folder = ".";

static void *open_in(const char *folder, const char *name) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static enum status open_simulator(void **library) {
  Dl_info info;
  struct link_map *self = NULL;
  char path[PATH_MAX];
  if (!dladdr1(&hsa, &info, (void **)&self, RTLD_DL_LINKMAP) ||
      !realpath(self->l_name[0] ? self->l_name : "/proc/self/exe", path))
    return fail("OMPWAVE_SIM is set, but the folder of libomptarget.so cannot be found");
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s/ompwave/sim/libhsa-runtime64.so", path_to_library_folder);
  *library = open_in(dirname(path), name);
  if (!*library)
    return fail("OMPWAVE_SIM is set, but the simulator cannot be loaded: %s", dlerror());
  return STATUS_OK;
}

static enum status open_installed(void **library) {
  *library = dlopen(ROCR_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (*library)
    return STATUS_OK;
  enum status status = fail("ROCm's runtime cannot be loaded (%s)", dlerror());
  const char *rocm = secure_getenv("ROCM_PATH");
  *library = open_in(rocm && *rocm ? rocm : "/opt/rocm", "lib/" ROCR_LIBRARY);
  return *library ? STATUS_OK : status;
}

// ROCr answers "out of resources" for each of these.
static enum status explain_kernel_driver(enum status status) {
  if (access(KERNEL_DRIVER, R_OK | W_OK) == 0)
    return status;
  if (errno == ENOENT)
    return fail("there is no AMD GPU, or its driver is not loaded (" KERNEL_DRIVER " is missing)");
  return fail(KERNEL_DRIVER " cannot be opened (%s): join the group that owns it, often 'render'",
              strerror(errno));
}

enum status rocr_open(void) {
  static const struct driver_function functions[] = {
#define ROCR_BINDING(name) {"hsa_" #name, (void *)&hsa.name},
      ROCR_FUNCTIONS(ROCR_BINDING)
#undef ROCR_BINDING
  };
  const char *chips = getenv("OMPWAVE_SIM");
  bool simulated = chips && *chips;
  void *library = NULL;
  TRY(simulated ? open_simulator(&library) : open_installed(&library));
  TRY(bind_driver(library, ROCR_LIBRARY, functions, COUNT_OF(functions)));
  enum status status = rocr_check(hsa.init(), "hsa_init");
  if (status == STATUS_OK)
    return status;
  return simulated ? add_context(status, "the simulator did not start")
                   : explain_kernel_driver(status);
}

const char *rocr_status_text(hsa_status_t status) {
  const char *text = NULL;
  if (hsa.status_string(status, &text) != HSA_STATUS_SUCCESS || !text)
    return "an unknown HSA error";
  return text;
}

enum status rocr_failure(hsa_status_t status, const char *function) {
  // ROCr's text is the name of the status, a colon and a long general sentence.
  const char *text = rocr_status_text(status);
  return fail_with(status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ? STATUS_NO_MEMORY : STATUS_ERROR,
                   "%s failed with %.*s", function, (int)strcspn(text, ":"), text);
}

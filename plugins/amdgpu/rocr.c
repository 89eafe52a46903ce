// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds libhsa-runtime64, binds its functions and starts it. Only this file knows of the simulator.
#include "rocr.h"

#include "common/driver.h"
#include "scratch.h"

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
#define KEEP_SCRATCH "HSA_NO_SCRATCH_RECLAIM"

struct rocr hsa;
const char *path_to_library_folder = ".";

static const char *file = ROCR_LIBRARY;
static void *simulator; // or null

const char *rocr_file(void) { return file; }

static const char *setting(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

static void *open_in(const char *folder, const char *name) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static bool has_rocr(const char *prefix) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/lib/" ROCR_LIBRARY, prefix);
  return access(path, F_OK) == 0;
}

static const char *file_of(void *library) {
  struct link_map *object = NULL;
  return library && !dlinfo(library, RTLD_DI_LINKMAP, (void *)&object) ? object->l_name
                                                                       : ROCR_LIBRARY;
}

static enum status open_simulator(const char *part, void **library) {
  Dl_info info;
  struct link_map *self = NULL;
  char path[PATH_MAX];
  if (!dladdr1(&hsa, &info, (void **)&self, RTLD_DL_LINKMAP) ||
      !realpath(self->l_name[0] ? self->l_name : "/proc/self/exe", path))
    return fail("OMPWAVE_SIM is set, but the folder of libomptarget.so cannot be found");
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s/ompwave/sim/%s", path_to_library_folder, part);
  *library = open_in(dirname(path), name);
  if (!*library)
    return fail("OMPWAVE_SIM is set, but the simulator cannot be loaded: %s", dlerror());
  simulator = *library;
  return STATUS_OK;
}

// HIP may start ROCr before the program's first OpenMP construct. A failure shows again later.
__attribute__((constructor)) static void load_simulated_driver(void) {
  if (setting("OMPWAVE_SIM") && setting("OMPWAVE_SIM_ROCR"))
    open_simulator("libhsakmt.so", &(void *){NULL});
}

static enum status open_on_simulator(const char *prefix, void *loaded, void **library) {
  if (!has_rocr(prefix))
    return fail("OMPWAVE_SIM_ROCR is '%s', which has no lib/" ROCR_LIBRARY, prefix);
  void *driver = NULL;
  TRY(open_simulator("libhsakmt.so", &driver));
  *library = open_in(prefix, "lib/" ROCR_LIBRARY);
  if (!*library)
    return fail("the ROCr of OMPWAVE_SIM_ROCR cannot be loaded (%s)", dlerror());
  if (loaded && loaded != *library)
    return fail("OMPWAVE_SIM_ROCR is '%s', but the program has loaded %s", prefix, file_of(loaded));
  if (!dlsym(*library, "hsaKmtOpenKFD"))
    return fail("%s does not use libhsakmt.so.1, so it cannot reach the simulator: "
                "OMPWAVE_SIM_ROCR needs ROCr 6.1 with a shared libhsakmt, as conda-forge builds it",
                file_of(*library));
  return STATUS_OK;
}

// A process can have only one ROCr, so the one that HIP has brought comes first.
static enum status open_installed(void *loaded, void **library) {
  const char *rocm = setting("ROCM_PATH");
  if (!loaded && rocm && has_rocr(rocm)) {
    *library = open_in(rocm, "lib/" ROCR_LIBRARY);
    return *library ? STATUS_OK : fail("the ROCr of ROCM_PATH cannot be loaded (%s)", dlerror());
  }
  *library = dlopen(ROCR_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (*library)
    return STATUS_OK;
  enum status status = fail("ROCm's runtime cannot be loaded (%s)", dlerror());
  *library = rocm ? NULL : open_in("/opt/rocm", "lib/" ROCR_LIBRARY);
  return *library ? STATUS_OK : status;
}

// ROCr reads its settings here, and no child process should inherit this one.
static enum status start(bool is_ours_alone) {
  const char *chosen = getenv(KEEP_SCRATCH);
  note_scratch_keeping(chosen && strcmp(chosen, "1") == 0 ? SCRATCH_KEPT_BY_USER
                                                          : SCRATCH_NOT_KEPT);
  bool keeps_scratch = is_ours_alone && scratch_should_be_kept() && !chosen &&
                       !getenv("HSA_SCRATCH_SINGLE_LIMIT") && setenv(KEEP_SCRATCH, "1", 1) == 0;
  hsa_status_t status = UNSEEN(hsa.init());
  if (keeps_scratch) {
    unsetenv(KEEP_SCRATCH);
    note_scratch_keeping(SCRATCH_KEPT_BY_DEFAULT);
  }
  return rocr_check(status, "hsa_init");
}

// ROCr answers "out of resources" for each of these.
static enum status explain_kernel_driver(enum status status) {
  if (access(KERNEL_DRIVER, R_OK | W_OK) == 0)
    return status;
  if (errno == ENOENT)
    return fail("there is no AMD GPU, or its driver is not loaded (" KERNEL_DRIVER " is missing), "
                "so %s cannot start",
                file);
  return fail(
      KERNEL_DRIVER
      " cannot be opened (%s), so %s cannot start: join the group that owns it, often 'render'",
      strerror(errno), file);
}

enum status rocr_open(void) {
  static const struct driver_function functions[] = {
#define ROCR_BINDING(name) {"hsa_" #name, (void *)&hsa.name},
      ROCR_FUNCTIONS(ROCR_BINDING)
#undef ROCR_BINDING
  };
  bool simulated = setting("OMPWAVE_SIM");
  const char *prefix = setting("OMPWAVE_SIM_ROCR");
  void *loaded = dlopen(ROCR_LIBRARY, RTLD_LAZY | RTLD_NOLOAD), *library = NULL;
  TRY(!simulated ? open_installed(loaded, &library)
      : prefix   ? open_on_simulator(prefix, loaded, &library)
                 : open_simulator("libhsa-runtime64.so", &library));
  file = file_of(library);
  TRY(bind_driver(library, file, functions, COUNT_OF(functions)));
  enum status status = start(library != loaded);
  if (status == STATUS_OK)
    return status;
  return simulated ? add_context(status, "the simulator did not start")
                   : explain_kernel_driver(status);
}

enum status rocr_restart(void) {
  TRY(rocr_check(hsa.shut_down(), "hsa_shut_down"));
  return start(false);
}

#pragma GCC visibility push(default)
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
#pragma GCC visibility pop

void hide_allocations(void) {
  if (__lsan_disable)
    __lsan_disable();
}

hsa_status_t show_allocations(hsa_status_t status) {
  if (__lsan_enable)
    __lsan_enable();
  return status;
}

void simulator_listen_to_checks(void (*listener)(const char *kind, uint64_t address)) {
  __typeof__(&simulator_listen_to_checks) listen =
      simulator ? dlsym(simulator, "simulator_listen") : NULL;
  if (listen)
    listen(listener);
}

void simulator_watch_heap(uint64_t start, uint64_t bytes, uint64_t shadow) {
  __typeof__(&simulator_watch_heap) watch =
      simulator ? dlsym(simulator, "simulator_watch_shadow") : NULL;
  if (watch)
    watch(start, bytes, shadow);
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
                   "%s failed with %.*s in %s", function, (int)strcspn(text, ":"), text, file);
}

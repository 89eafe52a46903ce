// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A libhsa-runtime64.so.1 that hands the plugin's calls on to the simulator, SHIM_LIBRARY, which
// plays the chips SHIM_CHIPS. It writes the name of each call to the file SHIM_LOG, and answers the
// SHIM_FAIL-th of those that can fail with the status SHIM_STATUS.
#include "amdgpu/rocr.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

// Every argument and result in question is passed as one integer, and none has more than eight.
#define PARAMETERS                                                                                 \
  uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h
typedef uint64_t any_function(PARAMETERS);

static void *simulator;
static int log_file = -1;
static long failing_call, failing_status;
static _Atomic long calls;

// As with a real driver, nothing works once its exit handler has run.
static _Atomic int has_exited;
static void note_exit(void) { has_exited = 1; }

static const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value ? value : otherwise;
}

__attribute__((constructor)) static void start(void) {
  setenv("OMPWAVE_SIM", setting("SHIM_CHIPS", ""), 1);
  simulator = dlopen(setting("SHIM_LIBRARY", ""), RTLD_NOW | RTLD_LOCAL);
  if (!simulator)
    abort();
  atexit(note_exit);
  log_file = open(setting("SHIM_LOG", "/dev/null"), O_WRONLY | O_CREAT | O_APPEND, 0644);
  failing_call = strtol(setting("SHIM_FAIL", "0"), NULL, 0);
  failing_status = strtol(setting("SHIM_STATUS", "0x1000"), NULL, 0); // HSA_STATUS_ERROR
}

#define CANNOT_FAIL(name)                                                                          \
  (__builtin_strncmp(name, "signal_load", 11) == 0 ||                                              \
   __builtin_strncmp(name, "signal_store", 12) == 0 ||                                             \
   __builtin_strncmp(name, "signal_wait", 11) == 0 || __builtin_strstr(name, "_index_"))

#define FORWARD(name)                                                                              \
  uint64_t forward_##name(PARAMETERS) __asm__("hsa_" #name);                                       \
  uint64_t forward_##name(PARAMETERS) {                                                            \
    long number = CANNOT_FAIL(#name) ? -1 : ++calls;                                               \
    dprintf(log_file, "hsa_%s %ld\n", #name, number);                                              \
    if (number == failing_call || (has_exited && number > 0))                                      \
      return failing_status;                                                                       \
    return ((any_function *)dlsym(simulator, "hsa_" #name))(a, b, c, d, e, f, g, h);               \
  }
ROCR_FUNCTIONS(FORWARD)

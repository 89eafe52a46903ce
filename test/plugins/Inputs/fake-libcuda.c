// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A libcuda.so.1 with one GPU that runs nothing. It records the calls that it gets, keeps a current
// context as the driver does, and can be given a sticky error.
#include "cuda/libcuda.h"

#include <stdint.h>
#include <string.h>

char fake_calls[4096];
CUresult fake_sticky_error;
CUcontext fake_current_context;

static CUresult answer(const char *name, void *first) {
  if (strlen(fake_calls) + strlen(name) + 2 < sizeof fake_calls)
    stpcpy(stpcpy(strchr(fake_calls, '\0'), name), " ");
  if (strcmp(name, "cuCtxSetCurrent") == 0) {
    fake_current_context = first;
    return CUDA_SUCCESS;
  }
  if (strcmp(name, "cuLaunchKernel") == 0 && !fake_current_context)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (strcmp(name, "cuDeviceGetCount") == 0 || strcmp(name, "cuDeviceGetAttribute") == 0)
    *(int *)first = 1;
  if (strcmp(name, "cuDevicePrimaryCtxRetain") == 0 || strcmp(name, "cuModuleGetFunction") == 0)
    *(void **)first = first;
  return fake_sticky_error;
}

#define CUDA_CONSTANT(name, value)
#define CUDA_FUNCTION(name, suffix, parameters)                                                    \
  CUresult fake_##name(void *first) __asm__(#name suffix);                                         \
  CUresult fake_##name(void *first) { return answer(#name, first); }
#include "cuda/libcuda.def"

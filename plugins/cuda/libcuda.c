// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Opens libcuda, and puts its results into words.
#include "libcuda.h"

#include "common/driver.h"

#include <dlfcn.h>

#define CUDA_LIBRARY "libcuda.so.1"

struct libcuda cuda;

enum status libcuda_open(void) {
  static const struct driver_function functions[] = {
#define CUDA_CONSTANT(name, value)
#define CUDA_FUNCTION(name, suffix, parameters) {#name suffix, (void *)&cuda.name},
#include "libcuda.def"
  };
  void *library = dlopen(CUDA_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail("NVIDIA's driver cannot be loaded (%s)", dlerror());
  TRY(bind_driver(library, CUDA_LIBRARY, functions, COUNT_OF(functions)));
  return libcuda_check(cuda.cuInit(0), "cuInit");
}

enum status libcuda_check(CUresult result, const char *function) {
  if (result == CUDA_SUCCESS)
    return STATUS_OK;
  const char *name = NULL, *text = NULL;
  if (cuda.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
      cuda.cuGetErrorString(result, &text) != CUDA_SUCCESS)
    return fail("%s failed with error %u", function, result);
  return fail_with(result == CUDA_ERROR_OUT_OF_MEMORY ? STATUS_NO_MEMORY : STATUS_ERROR,
                   "%s failed with %s (%s)", function, name, text);
}

const char *libcuda_fault_cause(CUresult result) {
  switch (result) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
    return "memory access fault";
  case CUDA_ERROR_MISALIGNED_ADDRESS:
    return "memory access fault (a misaligned address)";
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    return "memory access fault (an address in the wrong address space)";
  case CUDA_ERROR_INVALID_PC:
    return "memory access fault (a call through a bad function pointer)";
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
    return "stack overflow (see LIBOMPTARGET_STACK_SIZE)";
  // The `trap` instruction gives either of these, depending on the chip.
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    return "trap or illegal instruction";
  case CUDA_ERROR_LAUNCH_FAILED:
    return "trap or other exception";
  case CUDA_ERROR_ASSERT:
    return "trap (a failed CUDA assertion)";
  case CUDA_ERROR_LAUNCH_TIMEOUT:
    return "timeout of the display's watchdog";
  case CUDA_ERROR_ECC_UNCORRECTABLE:
    return "uncorrectable memory error (ECC)";
  case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    return "uncorrectable NVLink error";
  default:
    return NULL;
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Looks for the device code that clang has embedded in an object file or an archive.
#ifndef OMPWAVE_LINK_DEVICE_CODE_H
#define OMPWAVE_LINK_DEVICE_CODE_H

#include "words.h"

struct device_code {
  bool is_present;    // some code has yet to be linked
  bool is_not_openmp; // some is HIP or CUDA
  bool is_sanitized;  // some has AddressSanitizer's checks
  struct words archs; // of the OpenMP code; unknown for objects that were compiled with -flto
};

// Adds what `path` holds to `found`.
void find_device_code(const char *path, struct device_code *found);

#endif

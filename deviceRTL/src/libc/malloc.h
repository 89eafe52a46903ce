// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The allocation functions that the library uses too, and that a program may have replaced.
#ifndef OMPWAVE_MALLOC_H
#define OMPWAVE_MALLOC_H

#include "target_common.h"

LIBC void *malloc(size_t size);
LIBC void free(void *pointer);

#endif

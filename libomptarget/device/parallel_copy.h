// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// memcpy on several cores, since one core cannot keep a GPU's link busy.
#ifndef OMPWAVE_PARALLEL_COPY_H
#define OMPWAVE_PARALLEL_COPY_H

#include <stddef.h>

// The caller copies alone if the size is small, or if another thread has the workers.
void parallel_copy(void *to, const void *from, size_t size);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The streams, for the parts of the library that print. target_common.h has printf.
#ifndef OMPWAVE_PRINTF_H
#define OMPWAVE_PRINTF_H

#include "target_common.h"

typedef struct stream FILE;

LIBC FILE *stdout, *stderr;
LIBC int fprintf(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

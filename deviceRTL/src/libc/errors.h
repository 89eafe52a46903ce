// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// errno and the values that the device's functions give it, which are those of Linux.
#ifndef OMPWAVE_ERRORS_H
#define OMPWAVE_ERRORS_H

#include "target_common.h"

enum { ENOMEM = 12, EINVAL = 22, EDOM = 33, ERANGE = 34, EOVERFLOW = 75, EILSEQ = 84 };

LIBC int *__errno_location(void);
#define errno (*__errno_location())

#endif

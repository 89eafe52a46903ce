// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Numbers as flang's list-directed output writes them.
#ifndef OMPWAVE_FORTRAN_NUMBER_TEXT_H
#define OMPWAVE_FORTRAN_NUMBER_TEXT_H

#include "target_common.h"

enum { LONGEST_NUMBER = 28 };

// Each gives the end of what it wrote.
DEVICE char *__ompwave_write_integer(char *to, int64_t value);
DEVICE char *__ompwave_write_real(char *to, double value, bool is_float);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The operations on words of 64 bits.
#define WORD_BITS 64
#include "operation_table.h"

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The operations on words of 32 bits.
#define WORD_BITS 32
#include "operation_table.h"

// The operations on words of 32 bits.
#define WORD_BITS 32
#include "operation_table.h"

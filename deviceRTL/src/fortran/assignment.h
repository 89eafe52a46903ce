// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copying the values of one array to another.
#ifndef OMPWAVE_FORTRAN_ASSIGNMENT_H
#define OMPWAVE_FORTRAN_ASSIGNMENT_H

#include "fortran/descriptor.h"

// Cuts a string off, or fills it up with blanks.
DEVICE void __ompwave_copy_padded(char *to, size_t size, const char *from, size_t from_size);

// To elements that hold no values yet, and share no memory with `from`.
DEVICE void __ompwave_construct(const struct descriptor *to, const struct descriptor *from);

// A copy on the heap, in one piece, with its descriptor; and its end.
DEVICE struct descriptor *__ompwave_save(const struct descriptor *value);
DEVICE void __ompwave_discard(struct descriptor *saved);

#endif

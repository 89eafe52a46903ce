// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The value of an element of any numeric or logical type, so that an intrinsic is written once.
#ifndef OMPWAVE_FORTRAN_NUMBERS_H
#define OMPWAVE_FORTRAN_NUMBERS_H

#include "fortran/descriptor.h"

// An integer is also there as a real, and a logical is 0 or 1.
struct number {
  int64_t whole;
  double real, imaginary;
};

INLINE bool is_integer(int type) { return type >= TYPE_INTEGER_1 && type <= TYPE_INTEGER_8; }
INLINE bool is_complex(int type) { return type == TYPE_COMPLEX_4 || type == TYPE_COMPLEX_8; }
INLINE bool is_logical(int type) {
  return type == TYPE_LOGICAL_1 || (type >= TYPE_LOGICAL_2 && type <= TYPE_LOGICAL_8);
}
INLINE bool is_whole(int type) { return is_integer(type) || is_logical(type); }

INLINE struct number whole_number(int64_t whole) {
  return (struct number){whole, (double)whole, 0};
}

INLINE struct number sum_of(struct number a, struct number b) {
  return (struct number){(int64_t)((uint64_t)a.whole + (uint64_t)b.whole), a.real + b.real,
                         a.imaginary + b.imaginary};
}

// Reals keep clear of the imaginary parts, where 0 times an infinity would spoil them.
INLINE struct number product_of(struct number a, struct number b, bool are_complex) {
  int64_t whole = (int64_t)((uint64_t)a.whole * (uint64_t)b.whole);
  if (!are_complex)
    return (struct number){whole, a.real * b.real, 0};
  return (struct number){whole, a.real * b.real - a.imaginary * b.imaginary,
                         a.real * b.imaginary + a.imaginary * b.real};
}

DEVICE struct number __ompwave_load_number(const struct descriptor *array, int64_t element);
DEVICE void __ompwave_store_number(const struct descriptor *array, int64_t element,
                                   struct number value);

INLINE int64_t whole_at(const struct descriptor *array, int64_t element) {
  return __ompwave_load_number(array, element).whole;
}

#endif

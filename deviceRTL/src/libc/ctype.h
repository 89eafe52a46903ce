// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The classes of characters in the "C" locale, for the library's own use.
#ifndef OMPWAVE_CTYPE_H
#define OMPWAVE_CTYPE_H

#include "target_common.h"

INLINE bool is_digit(int c) { return c >= '0' && c <= '9'; }
INLINE bool is_upper(int c) { return c >= 'A' && c <= 'Z'; }
INLINE bool is_lower(int c) { return c >= 'a' && c <= 'z'; }
INLINE bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
INLINE int to_lower(int c) { return is_upper(c) ? c - 'A' + 'a' : c; }
INLINE int to_upper(int c) { return is_lower(c) ? c - 'a' + 'A' : c; }

enum { LARGEST_BASE = 36 };

// LARGEST_BASE for what is a digit in no base.
INLINE int digit_value(int c) {
  return is_digit(c) ? c - '0' : is_lower(to_lower(c)) ? to_lower(c) - 'a' + 10 : LARGEST_BASE;
}

// Moves past white space and a sign, and tells whether that was a minus.
INLINE bool skip_space_and_sign(const char **text) {
  while (is_space(**text))
    ++*text;
  char sign = **text;
  *text += sign == '+' || sign == '-';
  return sign == '-';
}

#endif

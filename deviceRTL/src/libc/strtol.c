// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading integers: strtol and its relatives. long, long long and intmax_t all have 64 bits.
#include "libc/ctype.h"
#include "libc/errors.h"

struct reading {
  bool is_signed;
  bool takes_binary_prefix; // C23 added "0b"
};

static bool has_prefix(const char *text, char letter, int base) {
  return text[0] == '0' && to_lower(text[1]) == letter && digit_value(text[2]) < base;
}

// Moves past a prefix, and gives the base of the digits.
static int take_base(const char **text, int base, struct reading reading) {
  int named = has_prefix(*text, 'x', 16)                                 ? 16
              : reading.takes_binary_prefix && has_prefix(*text, 'b', 2) ? 2
                                                                         : 0;
  if (named && (base == 0 || base == named)) {
    *text += 2;
    return named;
  }
  return base ? base : **text == '0' ? 8 : 10;
}

// `error` gets the value for errno, or stays.
static NOINLINE uint64_t read_integer(const char *start, char **end, int base,
                                      struct reading reading, int *error) {
  if (base < 0 || base == 1 || base > LARGEST_BASE) {
    *error = EINVAL;
    return 0;
  }
  const char *text = start;
  bool is_negative = skip_space_and_sign(&text);
  base = take_base(&text, base, reading);
  const char *digits = text;
  uint64_t value = 0;
  bool overflows = false;
  for (; digit_value(*text) < base; text++) {
    overflows |= __builtin_mul_overflow(value, (uint64_t)base, &value);
    overflows |= __builtin_add_overflow(value, (uint64_t)digit_value(*text), &value);
  }
  if (end)
    *end = (char *)(text == digits ? start : text);
  uint64_t limit = reading.is_signed ? (uint64_t)INT64_MAX + is_negative : UINT64_MAX;
  if (overflows || value > limit) {
    *error = ERANGE;
    return limit;
  }
  return is_negative ? -value : value;
}

static uint64_t read_with_errno(const char *text, char **end, int base, struct reading reading) {
  int error = 0;
  uint64_t value = read_integer(text, end, base, reading, &error);
  if (error)
    errno = error;
  return value;
}

// From 2.38 on, glibc's headers choose the second name for C23 and for _GNU_SOURCE.
#define STRTO(name, type, is_signed)                                                               \
  LIBC type name(const char *text, char **end, int base) {                                         \
    return (type)read_with_errno(text, end, base, (struct reading){is_signed, false});             \
  }                                                                                                \
  LIBC type __isoc23_##name(const char *text, char **end, int base) {                              \
    return (type)read_with_errno(text, end, base, (struct reading){is_signed, true});              \
  }
STRTO(strtol, long, true)
STRTO(strtoll, long long, true)
STRTO(strtoimax, intmax_t, true)
STRTO(strtoul, unsigned long, false)
STRTO(strtoull, unsigned long long, false)
STRTO(strtoumax, uintmax_t, false)

#define ATO(name, type)                                                                            \
  LIBC type name(const char *text) {                                                               \
    return (type)read_integer(text, NULL, 10, (struct reading){.is_signed = true}, &(int){0});     \
  }
ATO(atoi, int)
ATO(atol, long)
ATO(atoll, long long)

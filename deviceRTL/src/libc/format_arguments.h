// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the arguments that a format's conversions name, for printf and snprintf.
#ifndef OMPWAVE_FORMAT_ARGUMENTS_H
#define OMPWAVE_FORMAT_ARGUMENTS_H

#include "libc/strings.h"
#include "ompwave/printf_conversion.h"

#include <stdarg.h>

// clang 19 packs printf's arguments into a structure, and later ones pass them as to any function.
struct arguments {
  const char *packed; // null if they are in `list`
  va_list list;
};

typedef uint64_t argument;

INLINE uint32_t size_of_argument(enum argument_kind kind) { return kind == ARGUMENT_INT ? 4 : 8; }

static inline argument next_argument(struct arguments *arguments, enum argument_kind kind) {
  uint32_t size = size_of_argument(kind);
  if (!arguments->packed)
    return size == 4 ? va_arg(arguments->list, uint32_t) : va_arg(arguments->list, uint64_t);
  const char *field = arguments->packed + (-(uintptr_t)arguments->packed & (size - 1));
  arguments->packed = field + size;
  return size == 4 ? *(const uint32_t *)field : *(const uint64_t *)field;
}

// Returns what follows the next conversion of `format`; null if it has none, or that is refused.
static inline NOINLINE const char *next_conversion(const char *format,
                                                   struct conversion *conversion) {
  format = strchr(format, '%');
  if (!format)
    return NULL;
  format = parse_conversion(format, conversion);
  return conversion->kind == ARGUMENT_REFUSED ? NULL : format;
}

// An argument that no conversion names is a width or a precision.
static inline enum argument_kind kind_at_position(const char *format, int position) {
  for (struct conversion conversion; (format = next_conversion(format, &conversion));)
    if (conversion.position == position)
      return conversion.kind;
  return ARGUMENT_INT;
}

INLINE void copy_arguments(struct arguments *to, struct arguments *from) {
  to->packed = from->packed;
  // NOLINTNEXTLINE(clang-analyzer-security.VAList): beside packed arguments it is null, and unread
  va_copy(to->list, from->list);
}

// The next argument, or in a format that numbers them, the one at `position`.
static inline NOINLINE argument take_argument(const char *format, struct arguments *arguments,
                                              int position, enum argument_kind kind) {
  if (position == 0)
    return next_argument(arguments, kind);
  struct arguments rest;
  copy_arguments(&rest, arguments);
  for (int skipped = 1; skipped < position; skipped++)
    next_argument(&rest, kind_at_position(format, skipped));
  argument value = next_argument(&rest, kind);
  va_end(rest.list);
  return value;
}

static inline void take_amount(const char *format, struct arguments *arguments,
                               struct amount *amount) {
  if (amount->is_argument)
    amount->value = (int)take_argument(format, arguments, amount->value, ARGUMENT_INT);
}

// Gives the width and precision their values, and returns what is to be printed.
static inline argument take_arguments(const char *format, struct arguments *arguments,
                                      struct conversion *conversion) {
  take_amount(format, arguments, &conversion->width);
  take_amount(format, arguments, &conversion->precision);
  if (conversion->kind == ARGUMENT_NONE)
    return 0;
  return take_argument(format, arguments, conversion->position, conversion->kind);
}

INLINE bool has_flag(const struct conversion *conversion, char flag) {
  return conversion->flags & CONVERSION_FLAG(flag);
}

// Narrows an integer to the conversion's type and leaves its magnitude. True if it was negative.
INLINE bool take_integer_sign(const struct conversion *conversion, argument *value) {
  int unused_bits = conversion->length > 0 ? 0 : 64 - (32 >> -conversion->length);
  bool is_negative = is_one_of(conversion->letter, "di") && (int64_t)(*value << unused_bits) < 0;
  *value = (is_negative ? -*value : *value) << unused_bits >> unused_bits;
  return is_negative;
}

#endif

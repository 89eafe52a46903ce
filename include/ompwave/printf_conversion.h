// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parser of printf's conversions. The device uses it to learn which arguments to send, and the
// host to format them, so the two cannot disagree.
#ifndef OMPWAVE_PRINTF_CONVERSION_H
#define OMPWAVE_PRINTF_CONVERSION_H

#include <stdbool.h>
#include <stdint.h>

enum argument_kind {
  ARGUMENT_NONE,
  ARGUMENT_INT,
  ARGUMENT_LONG,
  ARGUMENT_POINTER,
  ARGUMENT_DOUBLE,
  ARGUMENT_STRING,
  ARGUMENT_WIDE_STRING,
  ARGUMENT_REFUSED, // %n, and long double, which GPUs lack; no argument follows in the record
};

static inline bool is_string(enum argument_kind kind) {
  return kind == ARGUMENT_STRING || kind == ARGUMENT_WIDE_STRING;
}

// Each flag's character is within 64 of the space.
#define CONVERSION_FLAGS " #'+-0I"
#define CONVERSION_FLAG(character) ((uint64_t)1 << ((character) - ' '))

// A width or a precision. Positions are the n of "n$", and 0 stands for the next argument.
struct amount {
  bool is_argument;
  int value; // an argument's position, the number itself, or -1 for none
};

struct conversion {
  int position;
  uint64_t flags;
  struct amount width, precision;
  int length;  // -2 for hh, -1 for h, 1 for l and its like, 2 for ll and L
  char letter; // NUL if the format ends first
  enum argument_kind kind;
  uint32_t spelling_length; // from the percent sign to the letter
};

enum { MAX_PRINTF_FIELD = 1 << 20 };

// Once the width and precision are their values. A string's precision only ever shortens it.
static inline bool exceeds_field_limit(const struct conversion *conversion) {
  return conversion->width.value > MAX_PRINTF_FIELD ||
         conversion->width.value < -MAX_PRINTF_FIELD ||
         (!is_string(conversion->kind) && conversion->precision.value > MAX_PRINTF_FIELD);
}

static inline int parse_decimal(const char **text) {
  int value = 0;
  for (; **text >= '0' && **text <= '9'; ++*text)
    value = value < INT32_MAX / 10 ? value * 10 + (**text - '0') : INT32_MAX;
  return value;
}

static inline int parse_position(const char **text) {
  const char *end = *text;
  int position = parse_decimal(&end);
  if (position == 0 || *end != '$')
    return 0;
  *text = end + 1;
  return position;
}

static inline struct amount parse_amount(const char **text) {
  if (**text != '*')
    return (struct amount){.value = parse_decimal(text)};
  ++*text;
  return (struct amount){.is_argument = true, .value = parse_position(text)};
}

static inline bool is_one_of(char character, const char *set) {
  while (*set && *set != character)
    set++;
  return *set != '\0';
}

static inline int parse_length(const char **text) {
  char first = **text;
  if (!is_one_of(first, "hlLqjzZt"))
    return 0;
  bool is_doubled = is_one_of(first, "hl") && (*text)[1] == first;
  *text += 1 + is_doubled;
  if (first == 'h')
    return -1 - is_doubled;
  return 1 + (is_doubled || is_one_of(first, "Lq"));
}

static inline enum argument_kind argument_kind_of(char letter, int length) {
  if (is_one_of(letter, "diuxXobB"))
    return length > 0 ? ARGUMENT_LONG : ARGUMENT_INT;
  if (is_one_of(letter, "fgeFGEaA"))
    return length > 1 ? ARGUMENT_REFUSED : ARGUMENT_DOUBLE;
  if (is_one_of(letter, "sS"))
    return length > 0 || letter == 'S' ? ARGUMENT_WIDE_STRING : ARGUMENT_STRING;
  if (is_one_of(letter, "cC"))
    return ARGUMENT_INT;
  return letter == 'p' ? ARGUMENT_POINTER : letter == 'n' ? ARGUMENT_REFUSED : ARGUMENT_NONE;
}

// `start` is at a percent sign. Returns what follows the conversion.
static inline const char *parse_conversion(const char *start, struct conversion *conversion) {
  const char *text = start + 1;
  conversion->position = parse_position(&text);
  for (conversion->flags = 0; is_one_of(*text, CONVERSION_FLAGS); text++)
    conversion->flags |= CONVERSION_FLAG(*text);
  conversion->width = parse_amount(&text);
  conversion->precision = (struct amount){.value = -1};
  if (*text == '.') {
    text++;
    conversion->precision = parse_amount(&text);
  }
  conversion->length = parse_length(&text);
  conversion->letter = *text;
  conversion->kind = argument_kind_of(*text, conversion->length);
  conversion->spelling_length = (uint32_t)(text - start) + (*text != '\0');
  return start + conversion->spelling_length;
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parsers for the values of environment variables.
#include "support/setting_values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Reads decimal or hexadecimal digits and moves `text` past them. A leading 0 does not mean octal.
static bool read_number(const char **text, uint64_t *number) {
  const char *digits = *text + (**text == '+');
  if (!isdigit((unsigned char)*digits))
    return false;
  char *end;
  errno = 0;
  *number = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
  *text = end;
  return errno == 0;
}

// Not strtod, whose decimal point follows the program's locale.
static double read_fraction(const char **text) {
  double fraction = 0, weight = 1;
  if (**text != '.')
    return 0;
  while (isdigit((unsigned char)*++*text)) {
    weight /= 10;
    fraction += (**text - '0') * weight;
  }
  return fraction;
}

static bool parse_number(const char *text, uint64_t *number) {
  size_t length;
  const char *start = trim_value(text, &length);
  const char *end = start;
  return read_number(&end, number) && end == start + length;
}

static bool parse_unit(const char *text, uint64_t *bytes) {
  static const char *const units[][5] = {
      {"", "b", "byte", "bytes"}, {"k", "kb", "ki", "kib"}, {"m", "mb", "mi", "mib"},
      {"g", "gb", "gi", "gib"},   {"t", "tb", "ti", "tib"},
  };
  for (size_t power = 0, spelling; power < sizeof units / sizeof *units; power++)
    if (parse_word(text, units[power], &spelling)) {
      *bytes = UINT64_C(1) << (10 * power);
      return true;
    }
  return false;
}

const char *trim_value(const char *text, size_t *length) {
  while (isspace((unsigned char)*text))
    text++;
  *length = strlen(text);
  while (*length > 0 && isspace((unsigned char)text[*length - 1]))
    --*length;
  return text;
}

bool parse_word(const char *text, const char *const *words, size_t *index) {
  size_t length;
  text = trim_value(text, &length);
  for (size_t i = 0; words[i]; i++)
    if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0) {
      *index = i;
      return true;
    }
  return false;
}

bool parse_size(const char *text, uint64_t *size) {
  size_t length;
  text = trim_value(text, &length);
  uint64_t whole = 0, unit, bytes;
  bool starts_with_fraction = text[0] == '.' && isdigit((unsigned char)text[1]);
  if (!starts_with_fraction && !read_number(&text, &whole))
    return false;
  double fraction = read_fraction(&text);
  if (!parse_unit(text, &unit) || (unit == 1 && fraction > 0))
    return false;
  if (__builtin_mul_overflow(whole, unit, &bytes) ||
      __builtin_add_overflow(bytes, (uint64_t)(fraction * (double)unit), &bytes))
    return false;
  *size = bytes;
  return true;
}

bool parse_mask(const char *text, uint32_t *mask) {
  static const char *const every_bit[] = {"-1", "all", NULL};
  size_t spelling;
  uint64_t number = UINT32_MAX;
  if (!parse_word(text, every_bit, &spelling) &&
      (!parse_number(text, &number) || number > UINT32_MAX))
    return false;
  *mask = (uint32_t)number;
  return true;
}

bool parse_switch(const char *text, bool *on) {
  static const char *const off_then_on[] = {"false", "true",    "off",    "on", "no",
                                            "yes",   ".false.", ".true.", NULL};
  size_t index;
  uint64_t number;
  if (parse_word(text, off_then_on, &index))
    number = index % 2;
  else if (!parse_number(text, &number))
    return false;
  *on = number != 0;
  return true;
}

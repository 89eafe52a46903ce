// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The length of a conversion's text. Wherever rounding is too close to call, or a locale has a say,
// it is left unknown.
#include "libc/printf_length.h"

#include "libc/format_arguments.h"

INLINE int longer(int a, int b) { return a > b ? a : b; }

INLINE int sign_length(const struct conversion *conversion, bool is_negative) {
  return is_negative || has_flag(conversion, '+') || has_flag(conversion, ' ');
}

static int integer_length(const struct conversion *conversion, uint64_t value) {
  bool is_signed = is_one_of(conversion->letter, "di");
  bool is_negative = take_integer_sign(conversion, &value);
  bool is_hex = is_one_of(conversion->letter, "xX");
  if (!is_hex && !is_one_of(conversion->letter, "diu"))
    return UNKNOWN_LENGTH;
  int prefix = is_signed ? sign_length(conversion, is_negative)
                         : 2 * (is_hex && value && has_flag(conversion, '#'));
  int digits = 0;
  for (; value; digits++)
    value = is_hex ? value / 16 : value / 10;
  return prefix + longer(digits, conversion->precision.value < 0 ? 1 : conversion->precision.value);
}

static int fixed_length(double value, int precision) {
  double may_round_up = precision == 0 ? 0.5 : precision == 1 ? 0.06 : 0.006;
  double limit = 10;
  for (int digits = 1; digits < 13; digits++, limit *= 10)
    if (value < limit)
      return value < limit - may_round_up ? digits + (precision > 0) + precision : UNKNOWN_LENGTH;
  return UNKNOWN_LENGTH;
}

INLINE bool has_short_exponent(double value) {
  return value == 0 || (value > 1e-99 && value < 9e99);
}

// With at most 9 digits, the errors of scaling stay far below the margin around a tie.
static int general_length(double value, int precision) {
  if (precision > 9 || !has_short_exponent(value))
    return UNKNOWN_LENGTH;
  if (value == 0)
    return 1;
  uint32_t limit = 1;
  for (int i = 0; i < precision; i++)
    limit *= 10;
  int exponent = precision - 1;
  for (; value * 10 < limit; exponent--)
    value *= 10;
  for (; value >= limit; exponent++)
    value *= 0.1;
  uint32_t digits = (uint32_t)(value + 0.499);
  if (digits != (uint32_t)(value + 0.501))
    return UNKNOWN_LENGTH;

  bool has_carried = digits == limit;
  exponent += has_carried;
  int count = precision + has_carried;
  for (; digits % 10 == 0; count--)
    digits /= 10;
  if (exponent < -4 || exponent >= precision)
    return count + (count > 1) + 4; // 1.25e+10
  if (exponent < 0)
    return count + 1 - exponent; // 0.00125
  return count > exponent + 1 ? count + 1 : exponent + 1;
}

static int float_length(const struct conversion *conversion, uint64_t bits) {
  double value = __builtin_fabs(__builtin_bit_cast(double, bits));
  int precision = conversion->precision.value < 0 ? 6 : conversion->precision.value;
  int length = UNKNOWN_LENGTH;
  if (is_one_of(conversion->letter, "fF"))
    length = fixed_length(value, precision);
  else if (is_one_of(conversion->letter, "gG"))
    length = general_length(value, longer(precision, 1));
  else if (is_one_of(conversion->letter, "eE") && has_short_exponent(value))
    length = 1 + (precision > 0) + precision + 4;
  if (length == UNKNOWN_LENGTH || has_flag(conversion, '#'))
    return UNKNOWN_LENGTH;
  return sign_length(conversion, (int64_t)bits < 0) + length;
}

static int unpadded_length(const struct conversion *conversion, uint64_t value) {
  if (conversion->letter == 'c')
    return conversion->length > 0 ? UNKNOWN_LENGTH : 1;
  if (conversion->kind == ARGUMENT_INT || conversion->kind == ARGUMENT_LONG)
    return integer_length(conversion, value);
  if (conversion->kind == ARGUMENT_DOUBLE)
    return float_length(conversion, value);
  if (conversion->kind == ARGUMENT_STRING && value)
    return (int)strnlen((const char *)value,
                        MIN((uint32_t)conversion->precision.value, (uint32_t)INT32_MAX));
  if (conversion->letter == 'p' && value && !has_flag(conversion, '+') &&
      !has_flag(conversion, ' '))
    return 2 + longer((67 - __builtin_clzll(value)) / 4, conversion->precision.value);
  return UNKNOWN_LENGTH;
}

DEVICE int __ompwave_conversion_length(const struct conversion *conversion, uint64_t value) {
  if (exceeds_field_limit(conversion) || has_flag(conversion, '\'') || has_flag(conversion, 'I'))
    return UNKNOWN_LENGTH;
  if (conversion->letter == '%')
    return 1;
  int length = unpadded_length(conversion, value);
  int width = conversion->width.value;
  return length == UNKNOWN_LENGTH ? length : longer(length, longer(width, -width));
}

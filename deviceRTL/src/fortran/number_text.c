// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A real gets the fewest digits that tell it from its neighbours.
#include "fortran/number_text.h"

#include "libc/decimal.h"

DEVICE NOINLINE char *__ompwave_write_integer(char *to, int64_t value) {
  uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
  if (value < 0)
    *to++ = '-';
  char *end = to + 1;
  for (uint64_t rest = size; rest >= 10; rest /= 10)
    end++;
  for (char *digit = end; digit > to; size /= 10)
    *--digit = (char)('0' + size % 10);
  return end;
}

struct digits {
  uint64_t value;
  int first_place, last_place;
};

// A digit of the number that is just less than `bound`.
static int digit_just_below(const struct decimal *bound, int place) {
  int digit = __ompwave_digit_at(bound, place);
  return __ompwave_has_digits_below(bound, place) ? digit : (digit + 9) % 10;
}

// They are those that all numbers share which round to `value`, and then the middle one.
static struct digits shortest(struct binary value, struct float_format format) {
  bool is_denser_below =
      value.mantissa == 1UL << format.fraction_bits && value.exponent > format.least_exponent;
  struct decimal low, high;
  __ompwave_to_decimal(
      &low, (struct binary){4 * value.mantissa - (is_denser_below ? 1 : 2), value.exponent - 2});
  __ompwave_to_decimal(&high, (struct binary){2 * value.mantissa + 1, value.exponent - 1});
  struct digits digits = {0};
  for (int place = __ompwave_leading_place(&high);; place--) {
    int least = __ompwave_digit_at(&low, place), most = digit_just_below(&high, place);
    if (digits.value == 0)
      digits.first_place = place;
    digits.value = 10 * digits.value + (least + most + 1) / 2;
    digits.last_place = place;
    if (least != most)
      return digits;
  }
}

// The size that counts is that of the number rounded to one digit.
static bool needs_exponent(struct binary value, bool is_float) {
  struct decimal number;
  __ompwave_to_decimal(&number, value);
  __ompwave_round_at(&number, __ompwave_leading_place(&number));
  int place = __ompwave_leading_place(&number);
  return place < -1 || place >= (is_float ? __FLT_DIG__ : __DBL_DIG__);
}

static char *write_with_point(char *to, struct digits digits) {
  char text[LONGEST_NUMBER];
  __ompwave_write_integer(text, (int64_t)digits.value);
  int place = __builtin_elementwise_max(digits.first_place, -1);
#pragma nounroll
  for (; place >= MIN(digits.last_place, -1); place--) {
    if (place == -1)
      *to++ = '.';
    if (place >= MIN(digits.last_place, 0))
      *to++ = place > digits.first_place || place < digits.last_place
                  ? '0'
                  : text[digits.first_place - place];
  }
  return to;
}

static char *write_word(char *to, const char *word) {
  while (*word)
    *to++ = *word++;
  return to;
}

DEVICE NOINLINE char *__ompwave_write_real(char *to, double value, bool is_float) {
  if (__builtin_isnan(value))
    return write_word(to, "NaN");
  if (__builtin_signbit(value))
    *to++ = '-';
  value = __builtin_fabs(value);
  if (__builtin_isinf(value) || value == 0)
    return write_word(to, value == 0 ? "0." : "Inf");
  struct float_format format = is_float ? FLOAT_FORMAT : DOUBLE_FORMAT;
  struct binary binary = unpack_float(is_float ? __builtin_bit_cast(uint32_t, (float)value)
                                               : __builtin_bit_cast(uint64_t, value),
                                      format);
  struct digits digits = shortest(binary, format);
  if (!needs_exponent(binary, is_float))
    return write_with_point(to, digits);
  int exponent = digits.first_place;
  to = write_with_point(to, (struct digits){digits.value, 0, digits.last_place - exponent});
  to = write_word(to, exponent < 0 ? "E-" : "E+");
  if (exponent > -10 && exponent < 10)
    *to++ = '0';
  return __ompwave_write_integer(to, __builtin_abs(exponent));
}

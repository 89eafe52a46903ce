// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading floating-point numbers, correctly rounded. Plain arithmetic comes within a few units of
// the result. Comparing the text with the exact digits of the points between those then decides.
#include "libc/ctype.h"
#include "libc/decimal.h"
#include "libc/errors.h"
#include "libc/strings.h"

// The digits of a text, and the exponent that follows them.
struct numeral {
  const char *first, *end; // from the first that is not zero; a point may lie between them
  int64_t leading_place;   // that of `first`, in the digits' base and before the exponent
  int64_t exponent;
  uint64_t head; // the first digits, as many as surely fit
  int head_digits;
  bool has_tail; // a later digit is not zero
};

struct result {
  uint64_t bits;
  const char *end;
  bool is_out_of_range;
};

// Returns `text` if no exponent stands there.
static const char *read_exponent(const char *text, char letter, int64_t *exponent) {
  if (to_lower(*text) != letter)
    return text;
  const char *digit = text + 1 + (text[1] == '+' || text[1] == '-');
  if (!is_digit(*digit))
    return text;
  for (; is_digit(*digit); digit++)
    *exponent = MIN(*exponent * 10 + (*digit - '0'), (int64_t)1 << 48);
  *exponent *= text[1] == '-' ? -1 : 1;
  return digit;
}

static bool starts_numeral(const char *text, int base) {
  return digit_value(text[*text == '.']) < base;
}

static const char *read_numeral(const char *text, int base, struct numeral *numeral) {
  *numeral = (struct numeral){.leading_place = -1};
  for (bool is_past_point = false;; text++) {
    int digit = digit_value(*text);
    if (*text == '.' && !is_past_point) {
      is_past_point = true;
    } else if (digit >= base) {
      break;
    } else if (!numeral->first && digit == 0) {
      numeral->leading_place -= is_past_point;
    } else {
      numeral->first = numeral->first ? numeral->first : text;
      numeral->leading_place += !is_past_point;
      if (numeral->head_digits < (base == 10 ? 19 : 16)) {
        numeral->head = numeral->head * base + digit;
        numeral->head_digits++;
      } else {
        numeral->has_tail |= digit != 0;
      }
    }
  }
  numeral->end = text;
  return read_exponent(text, base == 10 ? 'e' : 'p', &numeral->exponent);
}

// The sign of the numeral less the value. Neither is zero.
static NOINLINE int compare(const struct numeral *numeral, struct binary value) {
  struct decimal number;
  __ompwave_to_decimal(&number, value);
  int place = __ompwave_leading_place(&number);
  if (numeral->leading_place + numeral->exponent != place)
    return numeral->leading_place + numeral->exponent > place ? 1 : -1;
  for (const char *digit = numeral->first; digit < numeral->end; digit++) {
    int difference = *digit == '.' ? 0 : *digit - '0' - __ompwave_digit_at(&number, place--);
    if (difference)
      return difference;
  }
  return -__ompwave_has_digits_below(&number, place + 1);
}

static bool rounds_above(const struct numeral *numeral, uint64_t bits, struct float_format format) {
  struct binary value = unpack_float(bits, format);
  int side = compare(numeral, (struct binary){2 * value.mantissa + 1, value.exponent - 1});
  return side > 0 || (side == 0 && bits % 2);
}

enum { EXACT_POWER = 22, EXACT_FLOAT_POWER = 10 }; // the highest of ten that the types hold exactly

static double times_power_of_ten(double value, int exponent) {
  for (int left = __builtin_abs(exponent); left > 0; left -= EXACT_POWER) {
    double factor = 1;
    for (int i = MIN(left, (int)EXACT_POWER); i > 0; i--)
      factor *= 10;
    value = exponent < 0 ? value / factor : value * factor;
  }
  return value;
}

INLINE bool is_subnormal(uint64_t bits, struct float_format format) {
  return bits >> format.fraction_bits == 0;
}

static void round_decimal(const struct numeral *numeral, struct float_format format,
                          struct result *result) {
  int64_t place = numeral->leading_place + numeral->exponent - (numeral->head_digits - 1);
  int exponent = (int)(place < -400 ? -400 : MIN(place, (int64_t)400));
  double estimate = times_power_of_ten((double)numeral->head, exponent);
  bool is_double = format.infinity == DOUBLE_FORMAT.infinity;
  float narrow = (float)estimate;
  uint64_t bits =
      is_double ? __builtin_bit_cast(uint64_t, estimate) : __builtin_bit_cast(uint32_t, narrow);
  // One operation on two exact numbers has rounded correctly already.
  if (numeral->head >> format.fraction_bits > 1 ||
      __builtin_abs(exponent) > (is_double ? EXACT_POWER : EXACT_FLOAT_POWER)) {
    while (bits < format.infinity && rounds_above(numeral, bits, format))
      bits++;
    while (bits > 0 && !rounds_above(numeral, bits - 1, format))
      bits--;
  }
  result->bits = bits;
  result->is_out_of_range =
      bits == 0 || bits == format.infinity ||
      (is_subnormal(bits, format) && compare(numeral, unpack_float(bits, format)) != 0);
}

static void round_hexadecimal(const struct numeral *numeral, struct float_format format,
                              struct result *result) {
  int zeros = __builtin_clzll(numeral->head);
  uint64_t mantissa = numeral->head << zeros | numeral->has_tail;
  int64_t exponent =
      4 * (numeral->leading_place - (numeral->head_digits - 1)) + numeral->exponent - zeros;
  int64_t shift = 63 - format.fraction_bits;
  int64_t binades = MIN(exponent + shift - format.least_exponent,
                        (int64_t)(format.infinity >> format.fraction_bits));
  if (binades < 0) {
    shift -= binades;
    binades = 0;
  }
  // The mantissa's leading one, and a carry out of it, count on in the exponent's field.
  result->bits = MIN(((uint64_t)binades << format.fraction_bits) + shift_and_round(mantissa, shift),
                     format.infinity);
  result->is_out_of_range =
      result->bits == format.infinity ||
      (is_subnormal(result->bits, format) && __builtin_ctzll(mantissa) < shift);
}

// The characters in parentheses after "nan" are passed over.
static const char *skip_payload(const char *text) {
  if (*text != '(')
    return text;
  const char *end = text + 1;
  while (digit_value(*end) < LARGEST_BASE || *end == '_')
    end++;
  return *end == ')' ? end + 1 : text;
}

static NOINLINE struct result read_float(const char *start, struct float_format format) {
  const char *text = start;
  bool is_negative = skip_space_and_sign(&text);
  bool is_hexadecimal = text[0] == '0' && to_lower(text[1]) == 'x' && starts_numeral(text + 2, 16);
  struct result result = {.end = start};
  if (starts_numeral(text, 10)) {
    struct numeral numeral;
    result.end = read_numeral(text + 2 * is_hexadecimal, is_hexadecimal ? 16 : 10, &numeral);
    if (numeral.first && is_hexadecimal)
      round_hexadecimal(&numeral, format, &result);
    else if (numeral.first)
      round_decimal(&numeral, format, &result);
  } else if (strncasecmp(text, "inf", 3) == 0) {
    result.bits = format.infinity;
    result.end = text + (strncasecmp(text, "infinity", 8) == 0 ? 8 : 3);
  } else if (strncasecmp(text, "nan", 3) == 0) {
    result.bits = format.infinity | (uint64_t)1 << (format.fraction_bits - 1);
    result.end = skip_payload(text + 3);
  } else {
    return result;
  }
  if (is_negative)
    result.bits |= format.infinity + ((uint64_t)1 << format.fraction_bits);
  return result;
}

static uint64_t read_with_errno(const char *text, char **end, struct float_format format) {
  struct result result = read_float(text, format);
  if (end)
    *end = (char *)result.end;
  if (result.is_out_of_range)
    errno = ERANGE;
  return result.bits;
}

INLINE double as_double(uint64_t bits) { return __builtin_bit_cast(double, bits); }
INLINE float as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }

LIBC double strtod(const char *text, char **end) {
  return as_double(read_with_errno(text, end, DOUBLE_FORMAT));
}

LIBC float strtof(const char *text, char **end) {
  return as_float((uint32_t)read_with_errno(text, end, FLOAT_FORMAT));
}

LIBC double atof(const char *text) { return as_double(read_float(text, DOUBLE_FORMAT).bits); }

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// snprintf and its relatives. Unlike printf they format on the device. Where C leaves a choice, the
// text is glibc's in the "C" locale.
#include "libc/snprintf.h"

#include "libc/ctype.h"
#include "libc/decimal.h"
#include "libc/format_arguments.h"
#include "libc/malloc.h"

struct text {
  char *characters;
  size_t room;   // for characters, without the NUL
  size_t length; // it counts on beyond the room
};

static NOINLINE void put(struct text *text, int character, int64_t count) {
  for (; count > 0 && text->length < text->room; count--)
    text->characters[text->length++] = (char)character;
  text->length += count > 0 ? count : 0;
}

// %X, %E and the like print all their letters in upper case.
static NOINLINE void put_word(struct text *text, const struct conversion *conversion,
                              const char *word) {
  for (; *word; word++)
    put(text, is_upper(conversion->letter) ? to_upper(*word) : *word, 1);
}

// What stands around a conversion's own characters.
struct field {
  char sign; // or NUL
  const char *prefix;
  int64_t length; // without those two
  bool takes_zeros;
};

// Puts what comes before the characters, and returns the number of spaces that follow them.
static NOINLINE int64_t open_field(struct text *text, const struct conversion *conversion,
                                   struct field field) {
  int width = conversion->width.value;
  int64_t padding =
      __builtin_abs(width) - field.length - (field.sign != '\0') - (int64_t)strlen(field.prefix);
  bool is_left = has_flag(conversion, '-') || (conversion->width.is_argument && width < 0);
  bool has_zeros = !is_left && field.takes_zeros && has_flag(conversion, '0');
  put(text, ' ', is_left || has_zeros ? 0 : padding);
  put(text, field.sign, field.sign != '\0');
  put_word(text, conversion, field.prefix);
  put(text, '0', has_zeros ? padding : 0);
  return is_left ? padding : 0;
}

static char sign_of(const struct conversion *conversion, bool is_negative) {
  return is_negative ? '-' : has_flag(conversion, '+') ? '+' : has_flag(conversion, ' ') ? ' ' : 0;
}

static NOINLINE int digit_count(uint64_t value, uint32_t base, int least) {
  int count = 0;
  for (; value; value /= base)
    count++;
  return count > least ? count : least;
}

// They are written from the last, into the space that zeros have taken.
static NOINLINE void put_digits(struct text *text, const struct conversion *conversion,
                                uint64_t value, uint32_t base, int count) {
  put(text, '0', count);
  for (size_t i = text->length - 1; value; i--, value /= base) {
    int digit = (int)(value % base);
    if (i < text->room)
      text->characters[i] =
          (char)(digit < 10 ? '0' + digit
                            : (is_upper(conversion->letter) ? 'A' : 'a') + digit - 10);
  }
}

static void put_padded_word(struct text *text, const struct conversion *conversion, char sign,
                            const char *word) {
  int64_t spaces =
      open_field(text, conversion, (struct field){sign, "", (int64_t)strlen(word), false});
  put_word(text, conversion, word);
  put(text, ' ', spaces);
}

static void put_integer(struct text *text, const struct conversion *conversion, uint64_t value) {
  int letter = to_lower(conversion->letter);
  bool is_negative = letter != 'p' && take_integer_sign(conversion, &value);
  uint32_t base = is_one_of(letter, "xp") ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  int precision = conversion->precision.value;
  int count = digit_count(value, base, precision < 0 ? 1 : precision);

  struct field field = {.prefix = "", .takes_zeros = precision < 0};
  if (is_one_of(letter, "dip"))
    field.sign = sign_of(conversion, is_negative);
  if (has_flag(conversion, '#') || letter == 'p') {
    count += base == 8 && count == digit_count(value, base, 0);
    field.prefix = !value ? "" : base == 16 ? "0x" : base == 2 ? "0b" : "";
  }
  field.length = count;
  int64_t spaces = open_field(text, conversion, field);
  put_digits(text, conversion, value, base, count);
  put(text, ' ', spaces);
}

INLINE uint32_t character_at(const void *string, bool is_wide, size_t index) {
  return is_wide ? ((const uint32_t *)string)[index] : ((const unsigned char *)string)[index];
}

// For %c and %s. False for a wide character that the "C" locale lacks.
static bool put_string(struct text *text, const struct conversion *conversion, uint64_t value) {
  bool is_wide = conversion->length > 0 || is_upper(conversion->letter);
  int precision = conversion->precision.value;
  const void *string = (const void *)value;
  int64_t length = 0;
  if (!is_string(conversion->kind)) {
    string = &value;
    length = 1;
  } else if (!string) {
    string = "(null)";
    is_wide = false;
    length = precision < 0 || precision >= 6 ? 6 : 0;
  } else {
    while ((precision < 0 || length < precision) && character_at(string, is_wide, length))
      length++;
  }
  int64_t spaces = open_field(text, conversion, (struct field){.prefix = "", .length = length});
  for (int64_t i = 0; i < length; i++) {
    uint32_t character = character_at(string, is_wide, i);
    if (is_wide && character > 127)
      return false;
    put(text, (int)character, 1);
  }
  put(text, ' ', spaces);
  return true;
}

static void put_exponent(struct text *text, const struct conversion *conversion, const char *letter,
                         int exponent, int count) {
  put_word(text, conversion, letter);
  put(text, exponent < 0 ? '-' : '+', 1);
  put_digits(text, conversion, __builtin_abs(exponent), 10, count);
}

static void put_hexadecimal_float(struct text *text, const struct conversion *conversion, char sign,
                                  struct binary value) {
  enum { ALL_DIGITS = 13 };
  int precision = conversion->precision.value;
  if (precision < 0)
    precision = ALL_DIGITS - __builtin_ctzll(value.mantissa | (uint64_t)1 << 4 * ALL_DIGITS) / 4;
  int kept = MIN(precision, (int)ALL_DIGITS);
  uint64_t mantissa = shift_and_round(value.mantissa, 4 * (ALL_DIGITS - kept));
  int exponent = value.mantissa ? value.exponent + 4 * ALL_DIGITS : 0;
  int exponent_digits = digit_count(__builtin_abs(exponent), 10, 1);
  bool has_point = precision > 0 || has_flag(conversion, '#');

  int64_t spaces =
      open_field(text, conversion,
                 (struct field){sign, "0x", 3 + has_point + precision + exponent_digits, true});
  put_digits(text, conversion, mantissa >> 4 * kept, 16, 1);
  put(text, '.', has_point);
  put_digits(text, conversion, mantissa & (((uint64_t)1 << 4 * kept) - 1), 16, kept);
  put(text, '0', precision - kept);
  put_exponent(text, conversion, "p", exponent, exponent_digits);
  put(text, ' ', spaces);
}

static void put_decimal_float(struct text *text, const struct conversion *conversion, char sign,
                              struct binary value) {
  struct decimal number;
  __ompwave_to_decimal(&number, value);
  int style = to_lower(conversion->letter);
  int precision = conversion->precision.value < 0 ? 6 : conversion->precision.value;
  precision -= style == 'g' && precision > 0; // it counts the first digit too
  __ompwave_round_at(&number, (style == 'f' ? 0 : __ompwave_leading_place(&number)) - precision);

  // The places of the first digit, of the one before the point, and of the last.
  int first = __ompwave_leading_place(&number);
  bool has_exponent = style == 'e' || (style == 'g' && (first < -4 || first > precision));
  int unit = has_exponent ? first : 0;
  int last = (style == 'f' ? 0 : first) - precision;
  first = first > unit ? first : unit;
  if (style == 'g' && !has_flag(conversion, '#'))
    while (last < unit && __ompwave_digit_at(&number, last) == 0)
      last++;

  bool has_point = last < unit || has_flag(conversion, '#');
  int exponent_digits = digit_count(__builtin_abs(unit), 10, 2);
  int length = first - last + 1 + has_point + (has_exponent ? 2 + exponent_digits : 0);
  int64_t spaces = open_field(text, conversion, (struct field){sign, "", length, true});
  for (int place = first; place >= last; place--) {
    put(text, '0' + __ompwave_digit_at(&number, place), 1);
    put(text, '.', has_point && place == unit);
  }
  if (has_exponent)
    put_exponent(text, conversion, "e", unit, exponent_digits);
  put(text, ' ', spaces);
}

static void put_float(struct text *text, const struct conversion *conversion, uint64_t bits) {
  char sign = sign_of(conversion, (int64_t)bits < 0);
  bits &= INT64_MAX;
  if (bits >= DOUBLE_FORMAT.infinity)
    put_padded_word(text, conversion, sign, bits == DOUBLE_FORMAT.infinity ? "inf" : "nan");
  else if (to_lower(conversion->letter) == 'a')
    put_hexadecimal_float(text, conversion, sign, unpack_float(bits, DOUBLE_FORMAT));
  else
    put_decimal_float(text, conversion, sign, unpack_float(bits, DOUBLE_FORMAT));
}

// False if it is refused.
static bool put_conversion(struct text *text, const struct conversion *conversion, uint64_t value) {
  if (exceeds_field_limit(conversion))
    return false;
  if (is_one_of(to_lower(conversion->letter), "cs"))
    return put_string(text, conversion, value);
  if (conversion->kind == ARGUMENT_NONE)
    put(text, '%', 1);
  else if (conversion->kind == ARGUMENT_DOUBLE)
    put_float(text, conversion, value);
  else if (conversion->kind == ARGUMENT_POINTER && !value)
    put_padded_word(text, conversion, '\0', "(nil)");
  else
    put_integer(text, conversion, value);
  return conversion->kind != ARGUMENT_NONE || conversion->letter == '%';
}

// Fault: if one loop takes either a character or a conversion, the AMDGPU back end can lose the
// step to the next character.
// Compilers: clang 22.
// Test: test/libc/snprintf.c
static NOINLINE const char *put_up_to_conversion(struct text *text, const char *format) {
  for (; *format && *format != '%'; format++)
    put(text, *format, 1);
  return format;
}

static bool put_all(struct text *text, const char *format, struct arguments *arguments) {
  for (const char *rest = format; *(rest = put_up_to_conversion(text, rest));) {
    struct conversion conversion;
    rest = next_conversion(rest, &conversion);
    if (!rest || !put_conversion(text, &conversion, take_arguments(format, arguments, &conversion)))
      return false;
  }
  return true;
}

LIBC NOINLINE int vsnprintf(char *to, size_t size, const char *format, va_list list) {
  struct text text = {.characters = to, .room = size - (size > 0)};
  struct arguments arguments = {0};
  va_copy(arguments.list, list);
  bool is_complete = put_all(&text, format, &arguments);
  va_end(arguments.list);
  if (size > 0)
    to[MIN(text.length, text.room)] = '\0';
  return is_complete && text.length <= INT32_MAX ? (int)text.length : -1;
}

LIBC int vsprintf(char *to, const char *format, va_list list) {
  return vsnprintf(to, SIZE_MAX, format, list);
}

// vsnprintf leaves `list` as it is.
LIBC int vasprintf(char **text, const char *format, va_list list) {
  int length = vsnprintf(NULL, 0, format, list);
  *text = length < 0 ? NULL : malloc((size_t)length + 1);
  return *text ? vsnprintf(*text, (size_t)length + 1, format, list) : -1;
}

LIBC int snprintf(char *to, size_t size, const char *format, ...) {
  RETURN_WITH_LIST(vsnprintf(to, size, format, list));
}

LIBC int sprintf(char *to, const char *format, ...) {
  RETURN_WITH_LIST(vsprintf(to, format, list));
}

LIBC int asprintf(char **text, const char *format, ...) {
  RETURN_WITH_LIST(vasprintf(text, format, list));
}

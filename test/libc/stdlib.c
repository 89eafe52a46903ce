// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The strto* and ato* families give the host's value, end and errno. So do <stdlib.h>'s utilities.
// RUN: %compile -fno-builtin && %t
// RUN: %if full || clang-19 %{ %compile-O0-and-run %}
// FULL-SWEEP: clang
#include "Inputs/transcript.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#pragma omp begin declare target
// clang-format off
static const char integers[][28] = {
    "", " ", "-", "+7", " \t\n-12x", "0", "0x", "0xg", "-0X1f", "0777", "089", "zZ", "1 2", "--1",
    "2147483648", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
    "-9223372036854775809", "18446744073709551615", "18446744073709551616", "-18446744073709551615",
    "0xffffffffffffffffff", "000000000000000000000000001"};
static const char reals[][72] = {
    "", ".", "-.e1", "e5", "1", " -0", "+.5", "5.", "1e", "1e+", "1E-2x", "1.2.3", "0.1", "0e999999",
    "123456789012345678901234567890", "0.000000000000000000000000000001234", "1e22", "1e23", "8.5e-23",
    // Ties, and their neighbours.
    "9007199254740993", "9007199254740995", "9007199254740993.0000000000000000000001", "16777217",
    "16777217.000000000000000001", "1.00000005960464477539062499",
    "1.00000000000000011102230246251565404236316680908203125",
    "1.00000000000000011102230246251565404236316680908203126",
    // The ends of the ranges.
    "1.7976931348623157e308", "1.7976931348623158e308", "1.7976931348623159e308", "-1e400",
    "1e99999999999999999999", "2.2250738585072014e-308", "2.2250738585072011e-308", "4.9e-324",
    "2.4703282292062327e-324", "2.4703282292062328e-324", "1e-400", "3.4028235e38", "3.4028236e38",
    "1.17549435e-38", "1.4e-45", "7e-46",
    "0x", "0x.p1", "0x1p", "0x1.8p1", "-0X.CP-2", "0xabcdef0123456789abcdef", "0x1.00000000000008p0",
    "0x1.000000000000080001p0", "0x1.000001p0", "0x1p-1074", "0x1p-1075", "0x1.8p-1075", "0x1p-149",
    "0x1.fffffffffffff8p1023", "0x1p99999",
    "inf", "-INFINITY", "infinit", "in", "nan", "-NaN()", "nan(", "nan(a_1)x"};
// clang-format on
#pragma omp end declare target

#define READ(type, function, ...)                                                                  \
  do {                                                                                             \
    char *end = (char *)text;                                                                      \
    errno = 0;                                                                                     \
    type value = function(text, &end, ##__VA_ARGS__);                                              \
    NOTE(errno);                                                                                   \
    NOTE(end - text);                                                                              \
    NOTE(isnan((double)value) ? !signbit((double)value) : digest_of(&value, sizeof value));        \
  } while (0)

// NOLINTBEGIN(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
static void of_integers(int index, struct transcript *out) {
  const int bases[] = {0, 2, 8, 10, 16, 36, 1, 37};
  const char *text = integers[index / 8];
  int base = bases[index % 8];
  READ(long, strtol, base);
  READ(long long, strtoll, base);
  READ(intmax_t, strtoimax, base);
  READ(unsigned long, strtoul, base);
  READ(unsigned long long, strtoull, base);
  READ(uintmax_t, strtoumax, base);
  NOTE(atoi(text));
  NOTE(atol(text));
  NOTE(atoll(text));
}

static void read_real(const char *text, struct transcript *out) {
  READ(double, strtod);
  READ(float, strtof);
  double value = atof(text);
  NOTE(isnan(value) ? 0 : digest_of(&value, sizeof value));
}
// NOLINTEND(cert-err34-c,bugprone-unchecked-string-to-number-conversion)

static void of_reals(int index, struct transcript *out) { read_real(reals[index], out); }

// From 1 to 24 digits, all over the range.
static void of_random_reals(int index, struct transcript *out) {
  char text[32], *next = text;
  uint64_t state = index;
  for (int i = 0; i <= index % 24; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    *next++ = (char)('0' + (state >> 33) % 10);
  }
  int exponent = (int)(state >> 40) % (index % 2 ? 45 : 330);
  const char tail[] = {'e',
                       index % 4 < 2 ? '-' : '+',
                       (char)('0' + exponent / 100),
                       (char)('0' + exponent / 10 % 10),
                       (char)('0' + exponent % 10),
                       '\0'};
  for (int i = 0; i < COUNT_OF(tail); i++)
    next[i] = tail[i];
  read_real(text, out);
}

static int by_value(const void *left, const void *right) {
  return *(const short *)left - *(const short *)right;
}

static void of_utilities(int count, struct transcript *out) {
  int value = 17 * count - 200;
  NOTE(abs(value) + labs(value) + llabs(value) + imaxabs(value));
  div_t quotient = div(value, 7);
  NOTE_BYTES(&quotient, sizeof quotient);
  NOTE(ldiv(value, -5).quot * 10 + lldiv(value, 3).rem * 100 + imaxdiv(value, 9).quot);

  short items[24], key = 4;
  for (int i = 0; i < count; i++)
    items[i] = (short)((i * 7 + count) % 11);
  qsort(items, count, sizeof *items, by_value);
  NOTE_BYTES(items, count * sizeof *items);
  const short *found = bsearch(&key, items, count, sizeof *items, by_value);
  NOTE(found ? *found : -1);
}

int main(void) {
  AGREE(of_integers, COUNT_OF(integers) * 8);
  AGREE(of_reals, COUNT_OF(reals));
  AGREE(of_random_reals, 192);
  AGREE(of_utilities, 24);
  return finish_on_device();
}

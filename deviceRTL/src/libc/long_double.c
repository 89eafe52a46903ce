// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The arithmetic of x86's long double, on its bits, for passes/repair/long_double.cpp. A number has
// a sign, 15 bits of exponent, and 64 digits. Results are rounded to nearest, as the host's are.
#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 bits;
enum { BIAS = 16383, NOT_FINITE = 0x7fff };
#define TOP (UINT64_C(1) << 63)
#define NOT_A_NUMBER ((bits)NOT_FINITE << 64 | TOP | TOP >> 1)
#define ONE ((bits)BIAS << 64 | TOP)
#define SIGN ((bits)1 << 79)

// digits × 2^exponent. The top digit is set unless the number is zero.
struct number {
  uint64_t digits;
  int exponent;
  bool is_negative, is_infinite, is_nan;
};

static struct number unpack(bits x) {
  int field = (int)(x >> 64) & NOT_FINITE;
  uint64_t digits = (uint64_t)x;
  int shift = digits ? __builtin_clzl(digits) : 0;
  return (struct number){digits << shift, (field ? field : 1) - BIAS - 63 - shift, (x & SIGN) != 0,
                         field == NOT_FINITE && !(digits << 1), field == NOT_FINITE && digits << 1};
}

static bits infinity(bool is_negative) {
  return (is_negative ? SIGN : 0) | (bits)NOT_FINITE << 64 | TOP;
}

// The lowest bit tells whether any that was lost was set.
static bits shift_down(bits value, int count) {
  return count >= 128 ? value != 0 : value >> count | (count && value << (128 - count));
}

static bits round_off(bits value, int count) {
  bits kept = shift_down(value, count - 2);
  return (kept >> 2) + ((kept & 3) + (kept >> 2 & 1) > 2);
}

static bits pack(bool is_negative, bits digits, int exponent) {
  if (!digits)
    return is_negative ? SIGN : 0;
  uint64_t high = (uint64_t)(digits >> 64);
  int shift = high ? __builtin_clzl(high) : 64 + __builtin_clzl((uint64_t)digits);
  int field = exponent - shift + 127 + BIAS;
  digits = round_off(digits << shift, field > 0 ? 64 : 65 - field);
  if (field <= 0)
    field = (int)(digits >> 63);
  if (digits >> 64) {
    digits >>= 1;
    field++;
  }
  return field >= NOT_FINITE ? infinity(is_negative)
                             : (is_negative ? SIGN : 0) | (bits)field << 64 | digits;
}

bits __ompwave_long_add(bits x, bits y) {
  bool is_x_larger = (x & ~SIGN) > (y & ~SIGN);
  struct number a = unpack(is_x_larger ? x : y), b = unpack(is_x_larger ? y : x);
  bool subtracts = a.is_negative != b.is_negative;
  if (a.is_nan || (b.is_infinite && subtracts))
    return NOT_A_NUMBER;
  if (a.is_infinite)
    return infinity(a.is_negative);
  bits large = (bits)a.digits << 63;
  bits small = b.digits ? shift_down((bits)b.digits << 63, a.exponent - b.exponent) : 0;
  bits sum = subtracts ? large - small : large + small;
  return pack(a.is_negative && (sum || !subtracts), sum, a.exponent - 63);
}

bits __ompwave_long_multiply(bits x, bits y) {
  struct number a = unpack(x), b = unpack(y);
  bool is_negative = a.is_negative != b.is_negative;
  if (a.is_nan || b.is_nan)
    return NOT_A_NUMBER;
  if (a.is_infinite || b.is_infinite)
    return a.digits && b.digits ? infinity(is_negative) : NOT_A_NUMBER;
  return pack(is_negative, (bits)a.digits * b.digits, a.exponent + b.exponent);
}

bits __ompwave_long_divide(bits x, bits y) {
  enum { DIGITS = 68 };
  struct number a = unpack(x), b = unpack(y);
  bool is_negative = a.is_negative != b.is_negative;
  if (a.is_nan || b.is_nan || (a.is_infinite && b.is_infinite) || (!a.digits && !b.digits))
    return NOT_A_NUMBER;
  if (a.is_infinite || !b.digits)
    return infinity(is_negative);
  bits quotient = 0, rest = b.is_infinite ? 0 : a.digits;
  for (int i = 0; i < DIGITS; i++) {
    quotient = quotient << 1 | (rest >= b.digits);
    rest = (rest >= b.digits ? rest - b.digits : rest) << 1;
  }
  return pack(is_negative, quotient | (rest != 0), a.exponent - b.exponent - (DIGITS - 1));
}

// One of the bits of LLVM's predicates.
int __ompwave_long_compare(bits x, bits y) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
  if (unpack(x).is_nan || unpack(y).is_nan)
    return UNORDERED;
  __int128 left = x & SIGN ? -(__int128)(x ^ SIGN) : (__int128)x;
  __int128 right = y & SIGN ? -(__int128)(y ^ SIGN) : (__int128)y;
  return left == right ? EQUAL : left > right ? GREATER : LESS;
}

bits __ompwave_long_from_integer(__int128 x) { return pack(x < 0, x < 0 ? -(bits)x : (bits)x, 0); }

bits __ompwave_long_to_integer(bits x) {
  struct number a = unpack(x);
  bits whole = a.exponent <= -64 ? 0
               : a.exponent < 0  ? a.digits >> -a.exponent
                                 : (bits)a.digits << a.exponent % 128;
  return a.is_negative ? -whole : whole;
}

bits __ompwave_long_from_double(double x) {
  uint64_t word = __builtin_bit_cast(uint64_t, x), digits = word << 12 >> 12;
  int field = (int)(word << 1 >> 53);
  if (field == 0x7ff)
    return digits ? NOT_A_NUMBER : infinity(word >> 63);
  return pack(word >> 63, field ? digits | UINT64_C(1) << 52 : digits, (field ? field : 1) - 1075);
}

double __ompwave_long_to_double(bits x, int rounds_to_odd) {
  struct number a = unpack(x);
  int field = a.exponent + 63 + 1023, lost = field > 0 ? 11 : 12 - field;
  uint64_t word =
      (uint64_t)(rounds_to_odd ? shift_down(a.digits, lost) : round_off(a.digits, lost));
  if (field >= 0x7ff)
    word = UINT64_C(0x7ff) << 52 | (uint64_t)a.is_nan << 51;
  else if (field > 0)
    word += (uint64_t)(field - 1) << 52;
  return __builtin_bit_cast(double, word | (uint64_t)a.is_negative << 63);
}

// Within a few units of the last digit, and rounded right for a power of two. For x = m × 2^e, it
// is e ln 2 + 2 atanh((m - 1) / (m + 1)).
bits __ompwave_long_log(bits x) {
  enum { LAST_TERM = 29 };
  const uint64_t root_of_two = UINT64_C(0xb504f333f9de6484);
  const bits ln_2 = (bits)UINT64_C(0xb17217f7d1cf) << 64 | UINT64_C(0x79abc9e3b39803f2); // × 2^112
  struct number a = unpack(x);
  if (!a.digits)
    return infinity(true);
  if (a.is_nan || a.is_negative || a.is_infinite)
    return a.is_negative ? NOT_A_NUMBER : x;
  int e = a.exponent + 63 + (a.digits > root_of_two);
  bits m = pack(false, a.digits, a.exponent - e);
  bits s = __ompwave_long_divide(__ompwave_long_add(m, ONE | SIGN), __ompwave_long_add(m, ONE));
  bits square = __ompwave_long_multiply(s, s), sum = 0;
  for (int n = LAST_TERM; n > 0; n -= 2)
    sum = __ompwave_long_add(__ompwave_long_multiply(sum, square),
                             __ompwave_long_divide(pack(false, 2, 0), pack(false, (bits)n, 0)));
  return __ompwave_long_add(pack(e < 0, ln_2 * (uint32_t)(e < 0 ? -e : e), -112),
                            __ompwave_long_multiply(s, sum));
}

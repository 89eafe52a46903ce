// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Exact decimal numbers, in limbs of nine digits. Since 1/2 is 5/10, every binary fraction is an
// integer with the point moved.
#include "libc/decimal.h"

enum { LIMB = 1000000000 };

static uint32_t power(uint32_t base, int exponent) {
  uint32_t result = 1;
  while (exponent-- > 0)
    result *= base;
  return result;
}

// Multiplies the limbs from `first` on, and adds `carry` there.
static NOINLINE void multiply_and_add(struct decimal *number, int first, uint32_t factor,
                                      uint64_t carry) {
  for (int i = first; i < number->count || carry; i++) {
    if (i == number->count)
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `first` is not negative
      number->limbs[number->count++] = 0;
    carry += (uint64_t)number->limbs[i] * factor;
    number->limbs[i] = carry % LIMB;
    carry /= LIMB;
  }
}

DEVICE NOINLINE void __ompwave_to_decimal(struct decimal *number, struct binary value) {
  number->count = 0;
  number->lowest_place = MIN(value.exponent, 0);
  multiply_and_add(number, 0, 1, value.mantissa);
  bool is_fraction = value.exponent < 0;
  int most = is_fraction ? 13 : 31; // the powers that fit 32 bits
  for (int left = is_fraction ? -value.exponent : value.exponent; left > 0; left -= most)
    multiply_and_add(number, 0, power(is_fraction ? 5 : 2, MIN(left, most)), 0);
}

DEVICE NOINLINE int __ompwave_leading_place(const struct decimal *number) {
  if (number->count == 0)
    return 0;
  int place = number->lowest_place + (number->count - 1) * LIMB_DIGITS;
  for (uint32_t limb = number->limbs[number->count - 1]; limb >= 10; limb /= 10)
    place++;
  return place;
}

DEVICE NOINLINE int __ompwave_digit_at(const struct decimal *number, int place) {
  int index = place - number->lowest_place;
  if (index < 0 || index >= number->count * LIMB_DIGITS)
    return 0;
  return (int)(number->limbs[index / LIMB_DIGITS] / power(10, index % LIMB_DIGITS) % 10);
}

DEVICE NOINLINE bool __ompwave_has_digits_below(const struct decimal *number, int place) {
  int digits = place - number->lowest_place;
  for (int i = 0; i < number->count && digits > 0; i++, digits -= LIMB_DIGITS)
    if (number->limbs[i] % power(10, MIN(digits, (int)LIMB_DIGITS)))
      return true;
  return false;
}

DEVICE void __ompwave_round_at(struct decimal *number, int place) {
  int next = __ompwave_digit_at(number, place - 1);
  if (next > 5 || (next == 5 && (__ompwave_has_digits_below(number, place - 1) ||
                                 __ompwave_digit_at(number, place) % 2))) {
    int index = place - number->lowest_place;
    multiply_and_add(number, index / LIMB_DIGITS, 1, power(10, index % LIMB_DIGITS));
  }
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The floating-point functions behind operations.def, on floats of WORD_BITS bits.
#ifndef SIMULATOR_ISA_FLOAT_MATH_H
#define SIMULATOR_ISA_FLOAT_MATH_H

#include "integer_math.h"
#include "small_float.h"

#include <fenv.h>
#include <float.h>
#include <tgmath.h>

// DIVISION_SCALE keeps the steps of a division normal. A quotient is scaled too when its operands'
// exponents are FAR_APART.
#if WORD_BITS == 32
typedef float real;
#define DIVISION_SCALE 0x1p64F
enum { MANTISSA = 23, FAR_APART = 96 };
#else
typedef double real;
#define DIVISION_SCALE 0x1p128
enum { MANTISSA = 52, FAR_APART = 768 };
#endif

#define QUIET_BIT ((word)1 << (MANTISSA - 1))

INLINE real as_real(word a) { return BIT_CAST(real, word, a); }
INLINE word as_word(real x) { return BIT_CAST(word, real, x); }
INLINE number_type float_type(source_format f) { return (number_type){KIND_FLOAT, f.bits}; }

INLINE int biased_exponent(real x) { return (int)((as_word(x) & ~SIGN_BIT) >> MANTISSA); }
INLINE bool is_signalling(real x) { return isnan(x) && !(as_word(x) & QUIET_BIT); }
INLINE real quieted(real x) { return as_real(as_word(x) | QUIET_BIT); }

// The bit of V_CMP_CLASS's mask that describes the raw bits `a`.
INLINE word float_class(word a, source_format f) {
  word least_normal = (word)1 << mantissa_bits(float_type(f));
  word magnitude = a & all_ones(f) >> 1;
  word infinity = all_ones(f) >> 1 & -least_normal;
  if (magnitude > infinity)
    return magnitude & least_normal >> 1 ? 1 : 0;
  word rank = (magnitude != 0) + (magnitude >= least_normal) + (magnitude == infinity);
  return top_bit(a, f) ? 5 - rank : 6 + rank;
}

INLINE real choose(real x, real y, bool first, source_format f) {
  bool x_wins = f.nan_rule == NAN_WINS || (f.nan_rule == NAN_LOSES_IF_QUIET && is_signalling(x));
  bool y_wins = f.nan_rule == NAN_WINS || (f.nan_rule == NAN_LOSES_IF_QUIET && is_signalling(y));
  if (isnan(x))
    return x_wins || isnan(y) ? quieted(x) : y;
  if (isnan(y))
    return y_wins ? quieted(y) : x;
  return first ? x : y;
}

INLINE bool is_below(real x, real y) { return x < y || (x == y && as_word(x) & SIGN_BIT); }
INLINE real float_min(real x, real y, source_format f) { return choose(x, y, is_below(x, y), f); }
INLINE real float_max(real x, real y, source_format f) { return choose(x, y, is_below(y, x), f); }

INLINE real float_median(real x, real y, real z, source_format f) {
  if (isnan(x) || isnan(y) || isnan(z))
    return float_min(float_min(x, y, f), z, f);
  return float_max(float_min(x, y, f), float_min(float_max(x, y, f), z, f), f);
}

// The product inside V_MAD, which is rounded and never subnormal.
INLINE real unfused_product(real x, real y, source_format f) {
  bool half = f.bits == 16;
  real product =
      half ? (real)isa_float_value(isa_float_bits(x * y, TYPE_F16), TYPE_F16) : (float)(x * y);
  return fabs(product) < (half ? 0x1p-14F : FLT_MIN) ? copysign((real)0, product) : product;
}

static inline real float_dot(word a, word b, real addend, word rule_bits, source_format f) {
  dot_rules rules = BIT_CAST(dot_rules, uint32_t, (uint32_t)rule_bits);
  double sum = -0.0;
  for (unsigned shift = 0; shift < 32; shift += f.bits) {
    double product = 1;
    for (unsigned i = 0; i < 2; i++) {
      unsigned half = 1U << (i + (shift / 16 * 2));
      number_type type = {rules.kinds[i], f.bits};
      double x = any_float_value((i ? b : a) >> (rules.swapped & half ? shift ^ 16 : shift), type);
      product *= (rules.flushes ? isa_flushed(x, type) : x) * (rules.negated & half ? -1 : 1);
    }
    sum += product;
  }
  return (real)(rules.flushes ? isa_flushed(sum + isa_flushed(addend, TYPE_F32), TYPE_F32)
                              : sum + addend);
}

INLINE word add_pair(word a, word b, number_type type) {
  word sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 16)
    sum |=
        isa_float_bits(isa_float_value(a >> shift, type) + isa_float_value(b >> shift, type), type)
        << shift;
  return sum;
}

INLINE real fraction(real x, source_format f) {
  real below_one = 1 - ((real)0.5 / (real)((word)1 << mantissa_bits(float_type(f))));
  real part = x - floor(x);
  return part > below_one ? below_one : part;
}

INLINE real mantissa_of(real x) {
  int exponent = 0;
  return frexp(x, &exponent);
}

INLINE signed_word exponent_of(real x) {
  int exponent = 0;
  (void)frexp(x, &exponent);
  return isfinite(x) ? exponent : 0;
}

INLINE double radians(double turns) { return 2 * M_PI * (turns - trunc(turns)); }

INLINE signed_word to_signed(real x) {
  if (x >= (real)0x1p31)
    return INT32_MAX;
  if (x <= (real)-0x1p31)
    return INT32_MIN;
  return isnan(x) ? 0 : (int32_t)x;
}

INLINE word to_unsigned(real x) {
  if (x >= (real)0x1p32)
    return UINT32_MAX;
  return x > 0 ? (uint32_t)x : 0;
}

// A division is V_DIV_SCALE on both operands, Newton-Raphson steps, V_DIV_FMAS and V_DIV_FIXUP.
// With the manuals' pseudo-code that sequence does not divide. These three depart from it where
// they say so, as RDNA3 is reported to, and with them it is IEEE's division.

typedef struct {
  real factor;
  bool changes_quotient;
} scaling;

// `x` is the numerator or the denominator. Where the manuals ask whether a quotient or reciprocal
// is subnormal, only the exponent fields count, and a zero's counts like any other.
INLINE scaling division_scale(real x, real denominator, real numerator) {
  int below = biased_exponent(denominator);
  int above = biased_exponent(numerator);
  bool huge_quotient = above - below >= FAR_APART;
  bool tiny_quotient = below - above >= FAR_APART;
  if (numerator == 0 || denominator == 0)
    return (scaling){NAN, huge_quotient || tiny_quotient};
  if (huge_quotient)
    return (scaling){x == denominator ? DIVISION_SCALE : 1, true};
  // With a tiny quotient the manuals scale such a denominator up, into overflow.
  if (below >= (2 * biased_exponent(1)) - 1)
    return (scaling){!tiny_quotient || x == denominator ? 1 / DIVISION_SCALE : 1, tiny_quotient};
  if (tiny_quotient)
    return (scaling){x == denominator ? 1 : DIVISION_SCALE, true};
  return (scaling){below == 0 || above <= MANTISSA + 1 ? DIVISION_SCALE : 1, false};
}

// Undoes the scale of the quotient `z`, which the manuals do by half and upwards only.
static inline real rescaled_fma(real x, real y, real z) {
  real sum = fma(x, y, z);
  if (fabs(z) >= 2)
    return sum * DIVISION_SCALE;
  if (isinf(sum)) // the scale comes before the rounding, and may avert the overflow
    return fma(x / DIVISION_SCALE, y, z / DIVISION_SCALE);
  // A subnormal result must be rounded once: if the sum was rounded onto a tie, undo the tie.
  real result = sum / DIVISION_SCALE;
  bool tie = 2 * fabs(sum - (result * DIVISION_SCALE)) == as_real(1) * DIVISION_SCALE;
  real lost = fma(x, y, z - sum);
  if (tie && lost != 0 && fegetround() == FE_TONEAREST)
    return nextafter(sum, copysign((real)INFINITY, lost)) / DIVISION_SCALE;
  return result;
}

INLINE real division_fixup(real quotient, real denominator, real numerator) {
  if (isnan(numerator) || isnan(denominator))
    return quieted(isnan(numerator) ? numerator : denominator);
  if ((numerator == 0 && denominator == 0) || (isinf(numerator) && isinf(denominator)))
    return -NAN;
  bool underflows =
      biased_exponent(numerator) - biased_exponent(denominator) < -(biased_exponent(1) + MANTISSA);
  real magnitude = fabs(quotient);
  if (numerator == 0 || isinf(denominator) || underflows)
    magnitude = 0;
  // Steps that overflowed leave a NaN; the manuals look for it in the denominator.
  else if (denominator == 0 || isinf(numerator) || isnan(quotient))
    magnitude = INFINITY;
  return as_real(as_word(magnitude) | ((as_word(numerator) ^ as_word(denominator)) & SIGN_BIT));
}

#endif

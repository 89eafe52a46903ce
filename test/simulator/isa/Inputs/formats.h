// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's reference for the formats of elements, from the manuals' tables. It rounds by
// searching a format's values. The includer defines CHIP.
#ifndef FORMATS_H
#define FORMATS_H

#include "trial.h"

// clang-format off
enum {
  BITS_f64 = 64, BITS_f32 = 32, BITS_xf32 = 32, BITS_i32 = 32, BITS_f16 = 16, BITS_bf16 = 16,
  BITS_fp8 = 8, BITS_bf8 = 8, BITS_i8 = 8, BITS_u8 = 8, BITS_fp6 = 6, BITS_bf6 = 6,
  BITS_fp4 = 4, BITS_i4 = 4, BITS_u4 = 4,
};
// clang-format on

#ifndef __AMDGCN__
#include <math.h>

// An integer has no mantissa.
typedef struct {
  unsigned bits, mantissa;
  int bias;
  double largest;
  bool has_infinity, has_nan, one_zero, is_unsigned;
} format;

static const format f64 = {64, 52, 1023, __DBL_MAX__, true, true};
static const format f32 = {32, 23, 127, __FLT_MAX__, true, true};
static const format xf32 = {32, 23, 127, __FLT_MAX__, true, true};
static const format f16 = {16, 10, 15, 65504, true, true};
static const format bf16 = {16, 7, 127, 0x1.fep127, true, true};
#if CHIP == 0x942
static const format fp8 = {8, 3, 8, 240, false, true, true};
static const format bf8 = {8, 2, 16, 57344, false, true, true};
#else
static const format fp8 = {8, 3, 7, 448, false, true};
static const format bf8 = {8, 2, 15, 57344, true, true};
#endif
static const format fp6 = {6, 3, 1, 7.5};
static const format bf6 = {6, 2, 3, 28};
static const format fp4 = {4, 1, 1, 6};
static const format i32 = {32};
static const format i8 = {8};
static const format i4 = {4};
static const format u8 = {8, .is_unsigned = true};
static const format u4 = {4, .is_unsigned = true};

static inline uint64_t sign_bit(const format *f) { return UINT64_C(1) << (f->bits - 1); }

// As if the exponent had no end.
static inline double magnitude_of(const format *f, uint64_t code) {
  int exponent = (int)(code >> f->mantissa);
  double fraction = ldexp((double)(code % (UINT64_C(1) << f->mantissa)), -(int)f->mantissa);
  return exponent ? ldexp(1 + fraction, exponent - f->bias) : ldexp(fraction, 1 - f->bias);
}

static inline double decode(const format *f, uint64_t code) {
  bool negative = code & sign_bit(f);
  if (!f->mantissa)
    return (double)code - (negative && !f->is_unsigned ? ldexp(1, (int)f->bits) : 0);
  if (f->one_zero && code == sign_bit(f))
    return NAN;
  double magnitude = magnitude_of(f, code % sign_bit(f));
  if (magnitude > f->largest)
    magnitude = f->has_infinity && code % (UINT64_C(1) << f->mantissa) == 0 ? INFINITY : NAN;
  return negative ? -magnitude : magnitude;
}

// The last code whose value does not exceed `magnitude`.
static inline uint64_t code_below(const format *f, double magnitude) {
  uint64_t code = 0;
  for (uint64_t bit = sign_bit(f) / 2; bit; bit /= 2)
    code |= magnitude_of(f, code | bit) <= magnitude ? bit : 0;
  return code;
}

// Of a value that the format has.
static inline uint64_t encode(const format *f, double value) {
  if (!f->mantissa)
    return (uint64_t)(int64_t)value;
  return (value < 0 ? sign_bit(f) : 0) | code_below(f, fabs(value));
}

// To nearest, or stochastically if there is a `random`.
static inline double rounded(const format *f, double value, const uint32_t *random,
                             bool saturates) {
  if (isnan(value))
    return NAN;
  uint64_t code = code_below(f, fabs(value));
  double below = magnitude_of(f, code);
  double beyond = (fabs(value) - below) / (magnitude_of(f, code + 1) - below);
  if (random)
    code += beyond + ldexp(*random >> (9 + f->mantissa), (int)f->mantissa - 23) >= 1;
  else
    code += beyond > 0.5 || (beyond == 0.5 && code % 2);
  double magnitude = magnitude_of(f, code);
  if (magnitude > f->largest)
    magnitude = saturates || !f->has_nan ? f->largest : f->has_infinity ? INFINITY : NAN;
  return magnitude == 0 && f->one_zero ? 0 : copysign(magnitude, value);
}

static inline double without_subnormals(const format *f, double value) {
  return fabs(value) < ldexp(1, 1 - f->bias) ? value * 0 : value;
}

static inline bool same_float(double x, double y) {
  return isnan(x) ? isnan(y) : x == y && signbit(x) == signbit(y);
}
#endif

#endif

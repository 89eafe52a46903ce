// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every builtin that converts to or from a float of 8 bits or fewer, or rounds stochastically, and
// the dot products of floats.
// TIDY: -DCHIP=0x950 -DWAVE=64 -DGENERATION=9
#include "formats.h"

#ifndef __AMDGCN__
// The elements are in `a`, the result's old value in `c`, the random bits in `x`, the scale in `y`.
typedef struct {
  const format *to, *from;
  unsigned count;
  unsigned to_part, from_part; // in units of all the elements
  bool scaled, stochastic, saturates;
  bool two_sources; // the odd elements are in `b`
  bool loses_rest;  // clang 22.1 does not put the old value in the result's register
} conversion;

// A small float takes each code in turn. Others are mostly near the result's range, with ties.
static uint64_t draw_code(const conversion *c, unsigned turn) {
  if (c->from->bits <= 8)
    return turn % (1U << c->from->bits);
  if (turn % 8 == 0)
    return random_float(c->from->bits, c->from->mantissa);
  double value = decode(c->to, random_bits() >> (64 - c->to->bits));
  double step = ldexp(1, (int)fmax(logb(value), 1 - c->to->bias) - (int)c->to->mantissa);
  double beyond = (double)(random_bits() % 1024) / 1024;
  value += isfinite(value) ? step * (turn % 3 ? beyond - 0.5 : 0.5) : 0;
  return encode(c->from, isnan(value) ? 1 : value);
}

static void draw_lane(const conversion *c, registers *r, unsigned lane, double *expected) {
  int exponent = c->scaled ? (int)(random_bits() % 7) - 3 : 0;
  put_bits(&r->y, 23, 8, exponent + 127);
  uint32_t random = r->x;
  for (unsigned i = 0; i < c->count; i++) {
    uint64_t code = draw_code(c, lane + (i * 37));
    unsigned place = c->two_sources ? i / 2 : (c->from_part * c->count) + i;
    put_bits(c->two_sources && i % 2 ? r->b : r->a, place * c->from->bits, c->from->bits, code);
    double value = ldexp(decode(c->from, code), c->to->bits <= 8 ? -exponent : exponent);
    expected[i] = rounded(c->to, value, c->stochastic ? &random : NULL, c->saturates);
    random = random << 1 ^ (random >> 31 ? 197 : 0);
  }
}

static bool converts(const char *kernel, conversion spec) {
  const conversion *c = &spec;
  registers *r = random_registers();
  static double expected[TRIAL_LANES][32];
  for (unsigned lane = 0; lane < TRIAL_LANES; lane++)
    draw_lane(c, &r[lane], lane, expected[lane]);

  run_trial_kernel(kernel, r, TRIAL_LANES);
  unsigned bits = c->to->bits;
  for (unsigned lane = 0; lane < TRIAL_LANES; lane++) {
    for (unsigned i = 0; i < c->count; i++) {
      unsigned first = ((c->to_part * c->count) + i) * bits;
      uint64_t code = get_bits(r[lane].d, first, bits);
      put_bits(r[lane].c, first, bits, code);
      // The manual does not say what a NaN becomes in a format that has none.
      double want = expected[lane][i];
      if (same_float(decode(c->to, code), want) || (isnan(want) && !c->to->has_nan))
        continue;
      printf("%s: element %u of lane %u is %a, and should be %a\n", kernel, i, lane,
             decode(c->to, code), want);
      return false;
    }
    if (r[lane].c[0] != r[lane].d[0] && !c->loses_rest) {
      printf("%s: the rest of lane %u's register changed\n", kernel, lane);
      return false;
    }
  }
  return true;
}

typedef struct {
  const format *sum, *a, *b;
  unsigned negated_a, swapped_b; // a bit for each half
  bool negated_c, absolute_c;
  bool b_is_one; // an inline constant
} dot_product;

// Some are subnormal. No sum is rounded.
static double draw_element(const format *f, unsigned lane, bool is_tiny) {
  return ldexp((double)(random_bits() % 7) - 3, is_tiny && lane % 4 == 0 ? -f->bias - 1 : -1);
}

static double draw_products(const dot_product *p, registers *r, unsigned lane, bool flushes) {
  unsigned bits = p->a->bits;
  for (unsigned i = 0; i < 32 / bits; i++) {
    put_bits(r->a, i * bits, bits, encode(p->a, draw_element(p->a, lane, true)));
    double inline_one = i == 0 || GENERATION >= 11;
    put_bits(r->b, i * bits, bits,
             encode(p->b, p->b_is_one ? inline_one : 2 * draw_element(p->b, lane, false)));
  }
  double sum = 0;
  for (unsigned i = 0; i < 32 / bits; i++) {
    double a = decode(p->a, get_bits(r->a, i * bits, bits)) * (p->negated_a >> i & 1 ? -1 : 1);
    double b = decode(p->b, get_bits(r->b, (i ^ (p->swapped_b >> i & 1)) * bits, bits));
    sum += (flushes ? without_subnormals(p->a, a) : a) * b;
  }
  return sum;
}

static bool sums_products(const char *kernel, dot_product spec) {
  const dot_product *p = &spec;
  registers *r = random_registers();
  double expected[WAVE];
  for (unsigned lane = 0; lane < WAVE; lane++) {
    double c = lane % 4 ? draw_element(p->sum, lane, false) : 0;
    put_bits(r[lane].c, 0, p->sum->bits, encode(p->sum, c));
    expected[lane] = draw_products(p, &r[lane], lane, CHIP == 0x90a || p->sum == &bf16) +
                     ((p->absolute_c ? fabs(c) : c) * (p->negated_c ? -1 : 1));
  }
  run_trial_kernel(kernel, r, WAVE);
  for (unsigned lane = 0; lane < WAVE; lane++) {
    double got = decode(p->sum, get_bits(r[lane].d, 0, p->sum->bits));
    if (got != expected[lane]) {
      printf("%s: lane %u has %a, and should have %a\n", kernel, lane, got, expected[lane]);
      return false;
    }
  }
  return true;
}
#endif

// clang-format off
#define A(count, type) IN(a, ((count) * BITS_##type + 31) / 32)
#define B IN(b, 1)
#define OLD IN(c, 1)
#define SCALE BIT_CAST(float, uint32_t, r->y)
#define FIRST_f32 IN(a, 1)
#define FIRST_f16 (*(_Float16 *)r->a)
#define FIRST_bf16 (*(__bf16 *)r->a)

// The last arguments set more fields of the `conversion`.
#define CONVERSION(name, statements, to, from, count, ...)                                         \
  TRIAL(name, statements, converts(kernel, (conversion){&to, &from, count, __VA_ARGS__}))
#define CALL(builtin, variant, arguments, ...)                                                     \
  CONVERSION(builtin##_##variant, OUT(BUILTIN(builtin) arguments), __VA_ARGS__)

#if (CHIP >= 0x942 && GENERATION == 9) || GENERATION == 12
#define UNSCALED_BYTE(small, byte)                                                                 \
  CALL(cvt_f32_##small, byte, (A(1, small), byte), f32, small, 1, .from_part = byte)               \
  CALL(cvt_sr_##small##_f32, byte, (A(1, f32), r->x, OLD, byte), small, f32, 1, .to_part = byte,   \
       .stochastic = true)
#define UNSCALED_HALF(small, half)                                                                 \
  CALL(cvt_pk_f32_##small, half, (A(2, small), half), f32, small, 2, .from_part = half)            \
  CALL(cvt_pk_##small##_f32, half, (A(1, f32), B, OLD, half), small, f32, 2, .to_part = half,      \
       .two_sources = true)
#define SATURATING(small)                                                                          \
  CONVERSION(saturates_##small,                                                                    \
             uint32_t result = r->c[0];                                                            \
             __asm__ volatile("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n"                  \
                              "v_cvt_sr_" #small "_f32 %0, %1, %2"                                 \
                              : "+v"(result) : "v"(r->a[0]), "v"(r->x));                           \
             OUT(result),                                                                          \
             small, f32, 1, .stochastic = true, .saturates = true)
#define UNSCALED(small)                                                                            \
  UNSCALED_BYTE(small, 0) UNSCALED_BYTE(small, 1) UNSCALED_BYTE(small, 2) UNSCALED_BYTE(small, 3)  \
  UNSCALED_HALF(small, 0) UNSCALED_HALF(small, 1) SATURATING(small)
UNSCALED(fp8)
UNSCALED(bf8)

// The lanes pass their codes to their neighbours, and DPP takes them back.
CONVERSION(through_dpp,
           uint32_t result;
           __asm__("s_nop 1\nv_cvt_f32_fp8_dpp %0, %1 quad_perm:[1,0,3,2]"
                   : "=v"(result) : "v"(((registers *)argument)[lane ^ 1].a[0]));
           OUT(result),
           f32, fp8, 1)
#endif

#if CHIP == 0x950
#define SCALED(name, variant, arguments, ...)                                                      \
  CALL(cvt_scalef32_##name, variant, arguments, __VA_ARGS__, .scaled = true)
#define FLOAT8_WITH(wide, small, half, byte)                                                       \
  SCALED(pk_##wide##_##small, half, (A(2, small), SCALE, half), wide, small, 2, .from_part = half) \
  SCALED(sr_##small##_##wide, byte, (OLD, FIRST_##wide, r->x, SCALE, byte), small, wide, 1,        \
         .to_part = byte, .stochastic = true)
#define FLOAT8(small, half, byte)                                                                  \
  FLOAT8_WITH(f32, small, half, byte) FLOAT8_WITH(f16, small, half, byte)                          \
  FLOAT8_WITH(bf16, small, half, byte)                                                             \
  SCALED(f32_##small, byte, (A(1, small), SCALE, byte), f32, small, 1, .from_part = byte)          \
  SCALED(f16_##small, byte, (OLD, A(1, small), SCALE, byte, half), f16, small, 1, .to_part = half, \
         .from_part = byte)                                                                        \
  SCALED(pk_##small##_f32, half, (OLD, A(1, f32), B, SCALE, half), small, f32, 2, .to_part = half, \
         .two_sources = true)                                                                      \
  SCALED(pk_##small##_f16, half, (OLD, A(2, f16), SCALE, half), small, f16, 2, .to_part = half)    \
  SCALED(pk_##small##_bf16, half, (OLD, A(2, bf16), SCALE, half), small, bf16, 2, .to_part = half)
FLOAT8(fp8, 0, 1)
FLOAT8(fp8, 1, 2)
FLOAT8(bf8, 0, 0)
FLOAT8(bf8, 1, 3)

#define FLOAT4(wide, byte)                                                                         \
  SCALED(pk_##wide##_fp4, byte, (A(2, fp4), SCALE, byte), wide, fp4, 2, .from_part = byte)         \
  SCALED(sr_pk_fp4_##wide, byte, (OLD, A(2, wide), r->x, SCALE, byte), fp4, wide, 2,               \
         .to_part = byte, .stochastic = true, .loses_rest = true)
FLOAT4(f32, 1)
FLOAT4(f16, 2)
FLOAT4(bf16, 3)
SCALED(pk_fp4_f32, 3, (OLD, A(1, f32), B, SCALE, 3), fp4, f32, 2, .to_part = 3, .two_sources = true)
SCALED(pk_fp4_f16, 1, (OLD, A(2, f16), SCALE, 1), fp4, f16, 2, .to_part = 1)
SCALED(pk_fp4_bf16, 2, (OLD, A(2, bf16), SCALE, 2), fp4, bf16, 2, .to_part = 2)

#define FLOAT6_WITH(wide, small)                                                                   \
  SCALED(pk32_##wide##_##small, 0, (A(32, small), SCALE), wide, small, 32)                         \
  SCALED(sr_pk32_##small##_##wide, 0, (A(32, wide), r->x, SCALE), small, wide, 32,                 \
         .stochastic = true)
#define FLOAT6(small)                                                                              \
  FLOAT6_WITH(f32, small) FLOAT6_WITH(f16, small) FLOAT6_WITH(bf16, small)                         \
  SCALED(2xpk16_##small##_f32, 0, (A(16, f32), IN(b, 16), SCALE), small, f32, 32,                  \
         .two_sources = true)                                                                      \
  SCALED(pk32_##small##_f16, 0, (A(32, f16), SCALE), small, f16, 32)                               \
  SCALED(pk32_##small##_bf16, 0, (A(32, bf16), SCALE), small, bf16, 32)
FLOAT6(fp6)
FLOAT6(bf6)

#define STOCHASTIC_HALF(type, half)                                                                \
  CALL(cvt_sr_##type##_f32, half, (OLD, A(1, f32), r->x, half), type, f32, 1, .to_part = half,     \
       .stochastic = true)
STOCHASTIC_HALF(f16, 0)
STOCHASTIC_HALF(f16, 1)
STOCHASTIC_HALF(bf16, 0)
STOCHASTIC_HALF(bf16, 1)

CASE(next_random) {
  uint32_t seed = t.own->i[0];
  return ON_DEVICE(BUILTIN(prng_b32)(seed), seed << 1 ^ (seed >> 31 ? 197 : 0));
}
#endif

// Dot products

#define DOT(name, statements, sum, a, b, ...)                                                      \
  TRIAL(name, statements, sums_products(kernel, (dot_product){&sum, &a, &b, __VA_ARGS__}))
#define DOT_ASSEMBLY(name, text, ...)                                                              \
  DOT(name, uint32_t sum = r->c[0]; __asm__(text : "+v"(sum) : "v"(r->a[0]), "v"(r->b[0]));        \
      OUT(sum), __VA_ARGS__)

#if CHIP != 0x900 && CHIP != 0x90c
DOT(fdot2, OUT(BUILTIN(fdot2)(A(2, f16), B, OLD, false)), f32, f16, f16)
DOT_ASSEMBLY(negated_halves, "v_dot2_f32_f16 %0, %1, %2, %0 neg_lo:[0,0,1] neg_hi:[1,0,1]",
             f32, f16, f16, .negated_a = 2, .negated_c = true)
#if CHIP != 0x942 && CHIP != 0x950
DOT_ASSEMBLY(low_from_high, "v_dot2_f32_f16 %0, %1, %2, %0 op_sel:[0,1,0]", f32, f16, f16,
             .swapped_b = 1)
DOT_ASSEMBLY(high_from_low, "v_dot2_f32_f16 %0, %1, %2, %0 op_sel_hi:[1,0,1]", f32, f16, f16,
             .swapped_b = 2)
#endif
DOT_ASSEMBLY(inline_halves, "v_dot2_f32_f16 %0, %1, 1.0, %0", f32, f16, f16, .b_is_one = true)
#endif

#if CHIP == 0x950 || GENERATION >= 11
DOT(fdot2_f32_bf16, OUT(BUILTIN(fdot2_f32_bf16)(A(2, bf16), B, OLD, false)), f32, bf16, bf16)
DOT_ASSEMBLY(negated_bf16, "v_dot2_f32_bf16 %0, %1, %2, %0 neg_lo:[1,0,0]", f32, bf16, bf16,
             .negated_a = 1)
#endif

// clang 22.1 has a builtin for this, but cannot compile it.
#if CHIP == 0x950
DOT_ASSEMBLY(fdot2c_f32_bf16, "v_dot2c_f32_bf16 %0, %1, %2", f32, bf16, bf16)
#endif

#if GENERATION >= 11
#define HALVES(field) (*(_Float16 __attribute__((vector_size(4))) *)r->field)
DOT(fdot2_f16_f16, OUT(BUILTIN(fdot2_f16_f16)(-HALVES(a), B, HALVES(c)[0])), f16, f16, f16,
    .negated_a = 3)
DOT(fdot2_bf16_bf16, OUT(BUILTIN(fdot2_bf16_bf16)(A(2, bf16), B, (short)r->c[0])), bf16, bf16, bf16)
#endif

#if GENERATION == 12
#define DOT_OF_FOUR(a_type, b_type)                                                                \
  DOT(dot4_##a_type##_##b_type, OUT(BUILTIN(dot4_f32_##a_type##_##b_type)(r->a[0], B, OLD)), f32,  \
      a_type, b_type)
DOT_OF_FOUR(fp8, fp8)
DOT_OF_FOUR(fp8, bf8)
DOT_OF_FOUR(bf8, fp8)
DOT_OF_FOUR(bf8, bf8)
DOT_ASSEMBLY(modified_addend, "v_dot4_f32_bf8_fp8 %0, %1, %2, %0 neg_lo:[0,0,1] neg_hi:[0,0,1]",
             f32, bf8, fp8, .negated_c = true, .absolute_c = true)
#endif
// clang-format on

CASE(widens_bf16) {
  uint16_t bits = t.own->i[0];
  return bits_of_float(
      ON_DEVICE((float)BIT_CAST(__bf16, uint16_t, bits), (float)decode(&bf16, bits)));
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Modifiers, MODE bits and instructions that plain C seldom or never compiles to.
#include "case.h"

#ifdef __AMDGCN__
// The instruction's result is %0, which starts as `old`; its sources are %1 and %2.
#define INSTRUCTION(name, text, old, first, second, bits_of, on_host)                              \
  CASE(name) {                                                                                     \
    __auto_type result = (old);                                                                    \
    __asm__ volatile(text : "+&v"(result) : "v"(first), "v"(second) : "vcc");                      \
    return bits_of(result);                                                                        \
  }
#else
#include <fenv.h>
#include <math.h>
#define INSTRUCTION(name, text, old, first, second, bits_of, on_host)                              \
  CASE(name) {                                                                                     \
    __attribute__((unused)) __auto_type result = (old);                                            \
    volatile __auto_type a = (first);                                                              \
    volatile __auto_type b = (second);                                                             \
    volatile __typeof__(result) expected = (on_host);                                              \
    fesetround(FE_TONEAREST);                                                                      \
    return bits_of(expected);                                                                      \
  }

static float flushed(float x) { return isnormal(x) || !isfinite(x) ? x : copysignf(0, x); }
static float scaled(float x, float factor) {
  double exact = (double)x * factor;
  return flushed(x) == 0 ? 0 : (float)(fabs(exact) < 0x1p-126 ? exact * 0 : exact);
}
static float unit(float x) { return x > 0 ? fminf(x, 1) : 0; }
static uint16_t half_toward_zero(float x) {
  _Float16 nearest = (_Float16)x;
  return bits_of_half(nearest) - (fabsf(nearest) > fabsf(x));
}
#endif

#define INTEGERS(name, text, on_host)                                                              \
  INSTRUCTION(name, text, (uint32_t)t.own->i[2], (uint32_t)t.own->i[0], (uint32_t)t.own->i[1],     \
              (uint32_t), on_host)
#define FLOATS(name, text, on_host)                                                                \
  INSTRUCTION(name, text, t.own->f[2], t.own->f[0], t.own->f[1], bits_of_float, on_host)
#define DOUBLES(name, text, on_host)                                                               \
  INSTRUCTION(name, text, t.own->d[2], t.own->d[0], t.own->d[1], bits_of_double, on_host)

#define IN_MODE(mode, text)                                                                        \
  "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), " #mode "\n" text                                  \
  "\ns_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), 0xf0"

FLOATS(rounds_up, IN_MODE(0xf1, "v_add_f32 %0, %1, %2"), (fesetround(FE_UPWARD), a + b))
FLOATS(rounds_to_zero, IN_MODE(0xf3, "v_mul_f32 %0, %1, %2"), (fesetround(FE_TOWARDZERO), a *b))
FLOATS(ignores_double_mode, IN_MODE(0x3c, "v_mul_f32 %0, %1, %2"), a *b)
DOUBLES(rounds_down, IN_MODE(0xf8, "v_add_f64 %0, %1, %2"), (fesetround(FE_DOWNWARD), a + b))
FLOATS(flushes_sources, IN_MODE(0xe0, "v_mul_f32 %0, %1, %2"), flushed(a) * flushed(b))
FLOATS(flushes_result, IN_MODE(0xd0, "v_mul_f32 %0, %1, %2"), flushed(a *b))
DOUBLES(flushes_double, IN_MODE(0x30, "v_mul_f64 %0, %1, 1.0"),
        fpclassify(a) == FP_SUBNORMAL ? a * 0 : a)
FLOATS(reciprocal_flushes, "v_rcp_f32 %0, %1", flushed(1 / flushed(a)))

FLOATS(negates_and_clamps, "v_sub_f32 %0, -|%1|, %2 clamp", unit(-fabsf(a) - b))

// Until gfx12 an output modifier needs MODE.IEEE off and subnormal results flushed.
#if GENERATION < 12
#define WITHOUT_IEEE(text)                                                                         \
  "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0\n" text                                          \
  "\ns_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 1"
#define SCALED_FROM_GFX12(x, factor) (x)
#else
#define WITHOUT_IEEE(text) text
#define SCALED_FROM_GFX12(x, factor) scaled(x, factor)
#endif
FLOATS(halves_result, WITHOUT_IEEE(IN_MODE(0xc0, "v_mul_f32 %0, %1, %2 div:2")),
       scaled(flushed(a) * flushed(b), 0.5F))
FLOATS(scale_in_default_mode, "v_mul_f32 %0, %1, %2 mul:2", SCALED_FROM_GFX12(a *b, 2))
FLOATS(scale_in_ieee_mode, IN_MODE(0xd0, "v_mul_f32 %0, %1, %2 mul:4"),
       SCALED_FROM_GFX12(flushed(a *b), 4))
FLOATS(scale_with_subnormals, WITHOUT_IEEE("v_mul_f32 %0, %1, %2 mul:2"),
       SCALED_FROM_GFX12(a *b, 2))
FLOATS(clamps_whether_scaled_or_not, "v_mul_f32 %0, %1, %2 clamp mul:2",
       unit(SCALED_FROM_GFX12(a *b, 2)))

FLOATS(multiplies_zero_to_zero, "v_mul_legacy_f32 %0, %1, %2", a == 0 || b == 0 ? 0 : a * b)
INSTRUCTION(packs_toward_zero, "v_cvt_pkrtz_f16_f32 %0, %1, %2", 0U,
            t.own->f[0] == t.own->f[0] ? t.own->f[0] : 1,
            t.own->f[1] == t.own->f[1] ? t.own->f[1] : 1, (uint32_t),
            half_toward_zero(a) | (uint32_t)half_toward_zero(b) << 16)

INTEGERS(packed_halves_cross, "v_pk_sub_u16 %0, %1, %2 op_sel:[1,0] op_sel_hi:[0,0]",
         (((a >> 16) - b) & 0xffff) | (a - b) << 16)
INTEGERS(packs_saturated, "v_cvt_pk_u16_u32 %0, %1, %2",
         (a > 0xffff ? 0xffff : a) | (b > 0xffff ? 0xffff : b) << 16)
INTEGERS(aligns_bytes, "v_alignbyte_b32 %0, %1, %2, 3", a << 8 | b >> 24)
INTEGERS(permutes_signs, "v_mov_b32 %0, 0x0d0c0b08\nv_perm_b32 %0, %1, %2, %0",
         0xff000000 | (a >> 31 ? 0xff00 : 0) | (b & 0x8000 ? 0xff : 0))
INTEGERS(sums_distances, "v_sad_u16 %0, %1, %2, %0",
         result + __builtin_abs((int)(a >> 16) - (int)(b >> 16)) +
             __builtin_abs((uint16_t)a - (uint16_t)b))

#if GENERATION < 11
INTEGERS(writes_one_byte,
         "v_xor_b32_sdwa %0, %1, %2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_3 "
         "src1_sel:WORD_1",
         (result & 0xff00ffff) | ((a >> 24 ^ b >> 16) & 0xff) << 16)
INTEGERS(extends_signs,
         "v_or_b32_sdwa %0, sext(%1), %2 dst_sel:WORD_0 dst_unused:UNUSED_SEXT src0_sel:BYTE_1 "
         "src1_sel:BYTE_0",
         (int16_t)((int8_t)(a >> 8) | (uint8_t)b))
#endif

#if GENERATION == 10 || GENERATION == 11
INTEGERS(invalidates_gl1, "s_gl1_inv\nv_mov_b32 %0, %1", a)
#endif

// Every chip's clock runs forward.
CASE(clock_advances) {
#ifdef __AMDGCN__
  uint64_t start = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < 100)
    __builtin_amdgcn_s_sleep(1);
  return __builtin_readsteadycounter() > start;
#else
  return true;
#endif
}

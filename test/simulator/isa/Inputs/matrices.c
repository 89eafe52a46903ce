// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every MFMA and WMMA builtin, against a plain product of matrices that the host lays out in the
// lanes by the formulas of the manuals and of AMD's matrix instruction calculator. The values are
// such that no sum is rounded.
// TIDY: -DCHIP=0x950 -DWAVE=64 -DGENERATION=9
#include "formats.h"

#ifndef __AMDGCN__
typedef struct {
  unsigned size, depth, blocks;
  const format *a, *b, *c;
  bool sparse, scaled, clamps, absolute_c, constant_c;
  bool tiny_a;                        // A has subnormals
  unsigned cbsz, abid, blgp;          // as broadcasts
  unsigned index_set, half;           // which part of the index register, and of C's on gfx11
  unsigned scale_byte[2];             // of A and B
  unsigned negated[2], negated_c : 1; // bits for the even and the odd k
} product;

typedef struct {
  unsigned lane, item;
} place;

#if GENERATION == 9
// Of row or column `line` and the k-th of its `length` stored elements.
static place factor_place(const product *p, const format *f, unsigned block, unsigned line,
                          unsigned k, unsigned length) {
  unsigned per_lane = length / (64 / (p->size * p->blocks));
  unsigned item = 0;
  if (per_lane * f->bits == 256) { // the second four registers have the second half of K
    per_lane /= 2;
    item = k / (length / 2) * per_lane;
    k %= length / 2;
  }
  return (place){line + (p->size * (block + (p->blocks * (k / per_lane)))), item + (k % per_lane)};
}

static place result_place(const product *p, unsigned block, unsigned i, unsigned j) {
  if (p->c == &f64)
    return p->size == 4 ? (place){(16 * i) + (4 * block) + j, 0} : (place){(i % 4 * 16) + j, i / 4};
  if (p->size == 4)
    return (place){(4 * block) + j, i};
  if (p->size == 16)
    return (place){(i / 4 * 16) + j, (4 * block) + (i % 4)};
  return (place){(i / 4 % 2 * 32) + j, (16 * block) + (i / 8 * 4) + (i % 4)};
}
#elif GENERATION == 11
static place factor_place(const product *p, const format *f, unsigned block, unsigned line,
                          unsigned k, unsigned length) {
  return (place){line, k};
}

static place result_place(const product *p, unsigned block, unsigned i, unsigned j) {
  return (place){((16 * i) + j) % WAVE, (i / (WAVE / 16) * 32 / p->c->bits) + p->half};
}
#else
static place factor_place(const product *p, const format *f, unsigned block, unsigned line,
                          unsigned k, unsigned length) {
  unsigned quarter = length / 4;
  if (f->bits == 16 && WAVE == 32)
    return (place){line + (k / quarter % 2 * 16), (k / quarter / 2 * quarter) + (k % quarter)};
  if (f->bits == 16)
    return (place){line + (k / quarter * 16), k % quarter};
  if (WAVE == 32 || (f->bits == 4 && length == 16))
    return (place){line + (k / quarter / 2 * 16), k % (length / 2)};
  return (place){line + (k / quarter % 2 * 32) + (k / quarter / 2 * 16), k % quarter};
}

static place result_place(const product *p, unsigned block, unsigned i, unsigned j) {
  return WAVE == 32 ? (place){(i / 8 * 16) + j, i % 8}
                    : (place){(i / 4 % 2 * 32) + (i / 8 * 16) + j, i % 4};
}
#endif

// Every float format has these magnitudes. A sum of whole ones fits a bf16.
static double draw(const product *p, const format *f) {
  static const double magnitudes[] = {0, 1, 2, 3, 0.5, 1.5};
  if (!f->mantissa)
    return decode(f, random_bits() >> (64 - f->bits));
  return magnitudes[random_bits() % (p->c->bits == 16 ? 4 : 6)] * (random_bits() % 2 ? -1 : 1);
}

// Places A (0) or B (1), and keeps what each element counts as in `values[block][line][k]`.
static void draw_factor(const product *p, unsigned which, registers *r, double values[][32][128]) {
  const format *f = which ? p->b : p->a;
  bool sparse = p->sparse && which == 0;
  unsigned length = sparse ? p->depth / 2 : p->depth;
  unsigned first_index = p->index_set * 2 * p->size * length / WAVE;
  if (GENERATION == 12 && f->bits == 4 && length == 16)
    first_index = p->index_set * 16;
  for (unsigned n = 0; n < p->blocks * p->size * length; n++) {
    unsigned block = n / length / p->size;
    unsigned line = n / length % p->size;
    unsigned k = n % length;
    place at = factor_place(p, f, block, line, k, length);
    double value = draw(p, f) * (p->tiny_a && which == 0 ? ldexp(1, -f->bias) : 1);
    // An xf32 ignores its last 13 bits.
    uint64_t code = encode(f, value) | (f == &xf32 ? random_bits() % 8192 : 0);
    for (unsigned lane = at.lane; lane < WAVE; lane += GENERATION == 11 ? 16 : WAVE)
      put_bits(which ? r[lane].b : r[lane].a, at.item * f->bits, f->bits, code);

    if (CHIP == 0x90a && f->bits == 16)
      value = without_subnormals(f, value);
    value *= p->negated[which] >> k % 2 & 1 ? -1 : 1;
    if (p->scaled) {
      const registers *holder = &r[line + (k / 32 * p->size)];
      value = ldexp(value,
                    (uint8_t)((which ? holder->y : holder->x) >> 8 * p->scale_byte[which]) - 127);
    }
    if (sparse) {
      static const unsigned pairs[][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
      unsigned index = pairs[mix(mix(r->y, line), k / 2) % 6][k % 2];
      put_bits(&r[at.lane].x, first_index + (2 * at.item), 2, index);
      k = (k / 2 * 4) + index;
    }
    values[block][line][k] = value;
  }
}

// The element of B that blgp puts in the place of this one.
static double permuted_b(const product *p, const registers *r, unsigned block, unsigned j,
                         unsigned k) {
  place at = factor_place(p, p->b, block, j, k, p->depth);
  unsigned lanes[] = {at.lane, at.lane % 32, (at.lane % 32) + 32, (at.lane + 16) % 64};
  unsigned lane = p->blgp < 4 ? lanes[p->blgp] : (at.lane % 16) + (16 * (p->blgp - 4));
  return decode(p->b, get_bits(r[lane].b, at.item * p->b->bits, p->b->bits));
}

static double draw_addend(const product *p) {
  if (p->constant_c)
    return 1;
  if (!p->c->mantissa) // near an end of the range, for some
    return (int32_t)((random_bits() % 64) - 32 + (random_bits() << 31));
  return p->tiny_a ? 0 : draw(p, p->c);
}

static bool multiplies(const char *kernel, product spec) {
  const product *p = &spec;
  static double a[16][32][128];
  static double b[16][32][128];
  static double d[2048];
  memset(a, 0, p->blocks * sizeof *a);
  registers *r = random_registers();
  for (unsigned lane = 0; p->scaled && lane < WAVE; lane++) {
    r[lane].x = (r[lane].x & 0x03030303) + 0x7e7e7e7e;
    r[lane].y = (r[lane].y & 0x03030303) + 0x7d7d7d7d;
  }
  draw_factor(p, 0, r, a);
  draw_factor(p, 1, r, b);

  unsigned bits = p->c->bits;
  unsigned count = p->blocks * p->size * p->size;
  for (unsigned n = 0; n < count; n++) {
    unsigned block = n / p->size / p->size;
    unsigned i = n / p->size % p->size;
    unsigned j = n % p->size;
    place at = result_place(p, block, i, j);
    double c = draw_addend(p);
    put_bits(r[at.lane].c, at.item * bits, bits, encode(p->c, c));
    d[n] = (p->absolute_c ? fabs(c) : c) * (p->negated_c ? -1 : 1);
    unsigned a_block = p->cbsz ? (block >> p->cbsz << p->cbsz) + p->abid : block;
    for (unsigned k = 0; k < p->depth; k++)
      d[n] += a[a_block][i][k] * (p->blgp ? permuted_b(p, r, block, j, k) : b[block][j][k]);
    if (!p->c->mantissa)
      d[n] = p->clamps ? fmax(INT32_MIN, fmin(d[n], INT32_MAX)) : (int32_t)(int64_t)d[n];
  }

  run_trial_kernel(kernel, r, WAVE);
  bool keeps_other_half = strstr(kernel, "tied");
  for (unsigned n = 0; n < count; n++) {
    place at = result_place(p, n / p->size / p->size, n / p->size % p->size, n % p->size);
    const registers *holder = &r[at.lane];
    double got = decode(p->c, get_bits(holder->d, at.item * bits, bits));
    unsigned other = (at.item ^ 1) * bits;
    if (got != d[n] || (keeps_other_half &&
                        get_bits(holder->d, other, bits) != get_bits(holder->c, other, bits))) {
      printf("%s: element %u is %a, and should be %a\n", kernel, n, got, d[n]);
      return false;
    }
  }
  return true;
}
#endif

// The last arguments set more fields of the `product`.
#define PRODUCT(name, statements, size, depth, blocks, a, b, c, ...)                               \
  TRIAL(name, statements,                                                                          \
        multiplies(kernel, (product){size, depth, blocks, &a, &b, &c, __VA_ARGS__}))

// Of `elements` that lie in all lanes once. A lane that has any has a register.
#define SHARE(field, elements, type) IN(field, ((elements) * BITS_##type / WAVE + 31) / 32)

// clang-format off
#if CHIP == 0x908 || CHIP == 0x90a || CHIP >= 0x942 && GENERATION == 9
#define MFMA_AS(name, builtin, size, depth, blocks, a_type, b_type, c_type, cbsz, abid, blgp, ...) \
  PRODUCT(name,                                                                                    \
          OUT(BUILTIN(builtin)(SHARE(a, size * depth * blocks, a_type),                            \
                               SHARE(b, size * depth * blocks, b_type),                            \
                               SHARE(c, size * size * blocks, c_type), cbsz, abid, blgp)),         \
          size, depth, blocks, a_type, b_type, c_type, __VA_ARGS__)
#define MFMA(builtin, size, depth, blocks, type, c_type)                                           \
  MFMA_AS(builtin, builtin, size, depth, blocks, type, type, c_type, 0, 0, 0)
#define BROADCAST(builtin, size, depth, blocks, type, c_type, CBSZ, ABID, BLGP)                    \
  MFMA_AS(builtin##_##CBSZ##_##ABID##_##BLGP, builtin, size, depth, blocks, type, type, c_type,    \
          CBSZ, ABID, BLGP, .cbsz = CBSZ, .abid = ABID, .blgp = BLGP)

MFMA(mfma_f32_32x32x1f32, 32, 1, 2, f32, f32)
MFMA(mfma_f32_16x16x1f32, 16, 1, 4, f32, f32)
MFMA(mfma_f32_4x4x1f32, 4, 1, 16, f32, f32)
MFMA(mfma_f32_32x32x2f32, 32, 2, 1, f32, f32)
MFMA(mfma_f32_16x16x4f32, 16, 4, 1, f32, f32)
MFMA(mfma_f32_32x32x4f16, 32, 4, 2, f16, f32)
MFMA(mfma_f32_16x16x4f16, 16, 4, 4, f16, f32)
MFMA(mfma_f32_4x4x4f16, 4, 4, 16, f16, f32)
MFMA(mfma_f32_32x32x8f16, 32, 8, 1, f16, f32)
MFMA(mfma_f32_16x16x16f16, 16, 16, 1, f16, f32)
MFMA(mfma_i32_32x32x4i8, 32, 4, 2, i8, i32)
MFMA(mfma_i32_16x16x4i8, 16, 4, 4, i8, i32)
MFMA(mfma_i32_4x4x4i8, 4, 4, 16, i8, i32)

BROADCAST(mfma_f32_32x32x1f32, 32, 1, 2, f32, f32, 1, 1, 1)
BROADCAST(mfma_f32_16x16x1f32, 16, 1, 4, f32, f32, 1, 0, 2)
BROADCAST(mfma_f32_16x16x4f16, 16, 4, 4, f16, f32, 2, 3, 3)
BROADCAST(mfma_f32_4x4x1f32, 4, 1, 16, f32, f32, 3, 5, 4)
BROADCAST(mfma_i32_4x4x4i8, 4, 4, 16, i8, i32, 4, 14, 5)
BROADCAST(mfma_f32_16x16x4f32, 16, 4, 1, f32, f32, 0, 0, 6)
BROADCAST(mfma_f32_4x4x4f16, 4, 4, 16, f16, f32, 1, 1, 7)

MFMA_AS(subnormal_halves, mfma_f32_16x16x16f16, 16, 16, 1, f16, f16, f32, 0, 0, 0, .tiny_a = true)
MFMA_AS(subnormal_floats, mfma_f32_16x16x4f32, 16, 4, 1, f32, f32, f32, 0, 0, 0, .tiny_a = true)
PRODUCT(constant_addend,
        OUT(BUILTIN(mfma_f32_16x16x4f32)(IN(a, 1), IN(b, 1),
                                         (float __attribute__((vector_size(16)))){1, 1, 1, 1},
                                         0, 0, 0)),
        16, 4, 1, f32, f32, f32, .constant_c = true)
PRODUCT(ignores_exec,
        __auto_type sum = IN(c, 4); uint64_t exec;
        __asm__ volatile("s_and_saveexec_b64 %1, 5\ns_nop 7\nv_mfma_f32_16x16x4f32 %0, %2, %3, %0\n"
                         "s_nop 15\ns_mov_b64 exec, %1"
                         : "+a"(sum), "=&s"(exec) : "v"(r->a[0]), "v"(r->b[0]) : "scc");
        OUT(sum),
        16, 4, 1, f32, f32, f32)

#if CHIP <= 0x90a
MFMA(mfma_i32_32x32x8i8, 32, 8, 1, i8, i32)
MFMA(mfma_i32_16x16x16i8, 16, 16, 1, i8, i32)
MFMA(mfma_f32_32x32x2bf16, 32, 2, 2, bf16, f32)
MFMA(mfma_f32_16x16x2bf16, 16, 2, 4, bf16, f32)
MFMA(mfma_f32_4x4x2bf16, 4, 2, 16, bf16, f32)
MFMA(mfma_f32_32x32x4bf16, 32, 4, 1, bf16, f32)
MFMA(mfma_f32_16x16x8bf16, 16, 8, 1, bf16, f32)
#endif

#if CHIP >= 0x90a
MFMA(mfma_f32_32x32x4bf16_1k, 32, 4, 2, bf16, f32)
MFMA(mfma_f32_16x16x4bf16_1k, 16, 4, 4, bf16, f32)
MFMA(mfma_f32_4x4x4bf16_1k, 4, 4, 16, bf16, f32)
MFMA(mfma_f32_32x32x8bf16_1k, 32, 8, 1, bf16, f32)
MFMA(mfma_f32_16x16x16bf16_1k, 16, 16, 1, bf16, f32)
MFMA(mfma_f64_16x16x4f64, 16, 4, 1, f64, f64)
MFMA(mfma_f64_4x4x4f64, 4, 4, 4, f64, f64)
#endif

#if CHIP == 0x942
MFMA(mfma_f32_16x16x8_xf32, 16, 8, 1, xf32, f32)
MFMA(mfma_f32_32x32x4_xf32, 32, 4, 1, xf32, f32)
#endif
#endif

#define EACH_FLOAT8_PAIR(FAMILY, ...)                                                              \
  FAMILY(fp8, fp8, __VA_ARGS__) FAMILY(fp8, bf8, __VA_ARGS__)                                      \
  FAMILY(bf8, fp8, __VA_ARGS__) FAMILY(bf8, bf8, __VA_ARGS__)

#if CHIP >= 0x942 && GENERATION == 9
#define MFMA_FLOAT8(a_type, b_type, stem, size, depth)                                             \
  MFMA_AS(stem##_##a_type##_##b_type, stem##_##a_type##_##b_type, size, depth, 1, a_type, b_type,  \
          f32, 0, 0, 0)
#define SMFMAC_AS(name, builtin, size, depth, a_type, b_type, c_type, cbsz, abid, set)             \
  PRODUCT(name,                                                                                    \
          OUT(BUILTIN(builtin)(SHARE(a, size * depth / 2, a_type), SHARE(b, size * depth, b_type), \
                               SHARE(c, size * size, c_type), r->x, cbsz, abid)),                  \
          size, depth, 1, a_type, b_type, c_type, .sparse = true, .index_set = set)
#define SMFMAC(builtin, size, depth, type, c_type, set)                                            \
  SMFMAC_AS(builtin, builtin, size, depth, type, type, c_type, 0, set, set)
#define SMFMAC_FLOAT8(a_type, b_type, stem, size, depth, set)                                      \
  SMFMAC_AS(stem##_##a_type##_##b_type, stem##_##a_type##_##b_type, size, depth, a_type, b_type,   \
            f32, 0, set, set)

MFMA(mfma_i32_16x16x32_i8, 16, 32, 1, i8, i32)
MFMA(mfma_i32_32x32x16_i8, 32, 16, 1, i8, i32)
EACH_FLOAT8_PAIR(MFMA_FLOAT8, mfma_f32_16x16x32, 16, 32)
EACH_FLOAT8_PAIR(MFMA_FLOAT8, mfma_f32_32x32x16, 32, 16)
MFMA_AS(negates_a_and_c, mfma_f64_16x16x4f64, 16, 4, 1, f64, f64, f64, 0, 0, 5,
        .negated = {3, 0}, .negated_c = true)
MFMA_AS(negates_b, mfma_f64_4x4x4f64, 4, 4, 4, f64, f64, f64, 1, 1, 2, .negated = {0, 3})

SMFMAC(smfmac_f32_16x16x32_f16, 16, 32, f16, f32, 0)
SMFMAC(smfmac_f32_32x32x16_f16, 32, 16, f16, f32, 1)
SMFMAC(smfmac_f32_16x16x32_bf16, 16, 32, bf16, f32, 2)
SMFMAC(smfmac_f32_32x32x16_bf16, 32, 16, bf16, f32, 3)
SMFMAC(smfmac_i32_16x16x64_i8, 16, 64, i8, i32, 0)
SMFMAC(smfmac_i32_32x32x32_i8, 32, 32, i8, i32, 1)
EACH_FLOAT8_PAIR(SMFMAC_FLOAT8, smfmac_f32_16x16x64, 16, 64, 1)
EACH_FLOAT8_PAIR(SMFMAC_FLOAT8, smfmac_f32_32x32x32, 32, 32, 0)
SMFMAC_AS(cbsz_means_first_set, smfmac_f32_16x16x32_f16, 16, 32, f16, f16, f32, 1, 1, 0)
#endif

#if CHIP == 0x950
MFMA(mfma_f32_16x16x32_f16, 16, 32, 1, f16, f32)
MFMA(mfma_f32_32x32x16_f16, 32, 16, 1, f16, f32)
MFMA(mfma_f32_16x16x32_bf16, 16, 32, 1, bf16, f32)
MFMA(mfma_f32_32x32x16_bf16, 32, 16, 1, bf16, f32)
MFMA(mfma_i32_16x16x64_i8, 16, 64, 1, i8, i32)
MFMA(mfma_i32_32x32x32_i8, 32, 32, 1, i8, i32)
SMFMAC(smfmac_f32_16x16x64_f16, 16, 64, f16, f32, 0)
SMFMAC(smfmac_f32_32x32x32_f16, 32, 32, f16, f32, 1)
SMFMAC(smfmac_f32_16x16x64_bf16, 16, 64, bf16, f32, 1)
SMFMAC(smfmac_f32_32x32x32_bf16, 32, 32, bf16, f32, 0)
SMFMAC(smfmac_i32_16x16x128_i8, 16, 128, i8, i32, 0)
SMFMAC_AS(smfmac_i32_32x32x64_i8, smfmac_i32_32x32x64_i8, 32, 64, i8, i8, i32, 0, 1, 0)
EACH_FLOAT8_PAIR(SMFMAC_FLOAT8, smfmac_f32_16x16x128, 16, 128, 0)
EACH_FLOAT8_PAIR(SMFMAC_FLOAT8, smfmac_f32_32x32x64, 32, 64, 0)

enum { CODE_fp8, CODE_bf8, CODE_fp6, CODE_bf6, CODE_fp4 };
// Constant scales of 0 select the instruction that has none.
#define F8F6F4(size, depth, a_type, b_type, SCALED, a_byte, b_byte)                                \
  PRODUCT(f8f6f4_##size##_##a_type##_##b_type,                                                     \
          OUT(BUILTIN(mfma_scale_f32_##size##x##size##x##depth##_f8f6f4)(                          \
              IN(a, 8), IN(b, 8), SHARE(c, size * size, f32), CODE_##a_type, CODE_##b_type,        \
              a_byte, SCALED ? r->x : 0, b_byte, SCALED ? r->y : 0)),                              \
          size, depth, 1, a_type, b_type, f32, .scaled = SCALED, .scale_byte = {a_byte, b_byte})
F8F6F4(16, 128, fp8, bf8, true, 0, 1)
F8F6F4(16, 128, bf8, fp4, true, 2, 3)
F8F6F4(16, 128, fp6, fp8, false, 0, 0)
F8F6F4(16, 128, bf6, fp6, true, 3, 0)
F8F6F4(16, 128, fp4, bf6, true, 1, 2)
F8F6F4(32, 64, fp8, fp6, true, 3, 3)
F8F6F4(32, 64, bf8, bf6, false, 0, 0)
F8F6F4(32, 64, fp6, bf8, true, 1, 0)
F8F6F4(32, 64, bf6, fp8, true, 0, 2)
F8F6F4(32, 64, fp4, fp4, true, 0, 0)
#endif

#define SIGNED_i8 true
#define SIGNED_i4 true
#define SIGNED_u8 false
#define SIGNED_u4 false

#if GENERATION == 11
// A and B have a copy in each 16 lanes, and C an element in each register.
#define WMMA_BUILTIN(stem) PASTE(BUILTIN(stem##_w), WAVE)
#define FACTOR(field, depth, type) IN(field, depth * BITS_##type / 32)
#define ADDEND(type) SHARE(c, 256, f32)
#define WMMA_HALVES(stem, type, HALF)                                                              \
  PRODUCT(stem##_##HALF,                                                                           \
          OUT(WMMA_BUILTIN(stem)(FACTOR(a, 16, type), FACTOR(b, 16, type), ADDEND(type), HALF)),   \
          16, 16, 1, type, type, type, .half = HALF)
WMMA_HALVES(wmma_f16_16x16x16_f16, f16, 0)
WMMA_HALVES(wmma_f16_16x16x16_f16, f16, 1)
WMMA_HALVES(wmma_f16_16x16x16_f16_tied, f16, 1)
WMMA_HALVES(wmma_bf16_16x16x16_bf16, bf16, 1)
WMMA_HALVES(wmma_bf16_16x16x16_bf16_tied, bf16, 0)
#elif GENERATION == 12
#define WMMA_BUILTIN(stem) PASTE(PASTE(BUILTIN(stem##_w), WAVE), _gfx12)
#define FACTOR(field, depth, type) SHARE(field, 16 * depth, type)
#define ADDEND(type) SHARE(c, 256, type)
#endif

#if GENERATION >= 11
#define WMMA(stem, a_type, b_type, c_type)                                                         \
  PRODUCT(stem,                                                                                    \
          OUT(WMMA_BUILTIN(stem)(FACTOR(a, 16, a_type), FACTOR(b, 16, b_type), ADDEND(c_type))),   \
          16, 16, 1, a_type, b_type, c_type)
#define WMMA_INTEGERS(stem, depth, a_type, b_type, CLAMPS)                                         \
  PRODUCT(stem##_##a_type##_##b_type,                                                              \
          OUT(WMMA_BUILTIN(stem)(SIGNED_##a_type, FACTOR(a, depth, a_type), SIGNED_##b_type,       \
                                 FACTOR(b, depth, b_type), ADDEND(i32), CLAMPS)),                  \
          16, depth, 1, a_type, b_type, i32, .clamps = CLAMPS)
// Assembly takes no vector of one element.
#define IN_DWORDS(value) ((uint32_t __attribute__((vector_size(sizeof(value)))))(value))
// No builtin has these operands and modifiers.
#define WMMA_ASSEMBLY(name, text, c_type, ...)                                                     \
  PRODUCT(name,                                                                                    \
          __auto_type sum = IN_DWORDS(ADDEND(c_type));                                             \
          __asm__(text : "+&v"(sum)                                                                \
                  : "v"(IN_DWORDS(FACTOR(a, 16, f16))), "v"(IN_DWORDS(FACTOR(b, 16, f16))));       \
          OUT(sum),                                                                                \
          16, 16, 1, f16, f16, c_type, __VA_ARGS__)

WMMA(wmma_f32_16x16x16_f16, f16, f16, f32)
WMMA(wmma_f32_16x16x16_bf16, bf16, bf16, f32)
WMMA_INTEGERS(wmma_i32_16x16x16_iu8, 16, i8, u8, false)
WMMA_INTEGERS(wmma_i32_16x16x16_iu8, 16, u8, i8, true)
WMMA_INTEGERS(wmma_i32_16x16x16_iu4, 16, i4, i4, true)
WMMA_INTEGERS(wmma_i32_16x16x16_iu4, 16, u4, u4, false)
WMMA_ASSEMBLY(negates_halves,
              "v_wmma_f32_16x16x16_f16 %0, %1, %2, %0 neg_lo:[1,0,1] neg_hi:[0,0,1]", f32,
              .negated = {1, 0}, .negated_c = true, .absolute_c = true)
WMMA_ASSEMBLY(negates_odd_b, "v_wmma_f32_16x16x16_f16 %0, %1, %2, %0 neg_hi:[0,1,0]", f32,
              .negated = {0, 2})
WMMA_ASSEMBLY(constant_addend, "v_wmma_f16_16x16x16_f16 %0, %1, %2, 1.0", f16, .constant_c = true)
#endif

#if GENERATION == 12
#define WMMA_FLOAT8(a_type, b_type, stem) WMMA(stem##_##a_type##_##b_type, a_type, b_type, f32)
// The compiler turns a shift of the indices into a choice of their set.
#define INDICES(set, sets) (r->x >> (set) * 32 / (sets))
#define SWMMAC(stem, a_type, b_type, c_type, set)                                                  \
  PRODUCT(stem,                                                                                    \
          OUT(PASTE(BUILTIN(stem##_w), WAVE)(FACTOR(a, 16, a_type), FACTOR(b, 32, b_type),         \
                                             ADDEND(c_type),                                       \
                                             INDICES(set % (WAVE / 16), WAVE / 16))),              \
          16, 32, 1, a_type, b_type, c_type, .sparse = true, .index_set = set % (WAVE / 16))
#define SWMMAC_FLOAT8(a_type, b_type, stem)                                                        \
  SWMMAC(stem##_##a_type##_##b_type, a_type, b_type, f32, 1)
#define SWMMAC_INTEGERS(stem, depth, a_type, b_type, CLAMPS, sets)                                 \
  PRODUCT(stem,                                                                                    \
          OUT(PASTE(BUILTIN(stem##_w), WAVE)(SIGNED_##a_type, FACTOR(a, depth / 2, a_type),        \
                                             SIGNED_##b_type, FACTOR(b, depth, b_type),            \
                                             ADDEND(i32), INDICES(sets - 1, sets), CLAMPS)),       \
          16, depth, 1, a_type, b_type, i32, .sparse = true, .clamps = CLAMPS,                     \
          .index_set = sets - 1)

WMMA(wmma_f16_16x16x16_f16, f16, f16, f16)
WMMA(wmma_bf16_16x16x16_bf16, bf16, bf16, bf16)
WMMA_INTEGERS(wmma_i32_16x16x32_iu4, 32, u4, i4, true)
EACH_FLOAT8_PAIR(WMMA_FLOAT8, wmma_f32_16x16x16)
SWMMAC(swmmac_f32_16x16x32_f16, f16, f16, f32, 0)
SWMMAC(swmmac_f32_16x16x32_bf16, bf16, bf16, f32, 1)
SWMMAC(swmmac_f16_16x16x32_f16, f16, f16, f16, 2)
SWMMAC(swmmac_bf16_16x16x32_bf16, bf16, bf16, bf16, 3)
SWMMAC_INTEGERS(swmmac_i32_16x16x32_iu8, 32, i8, u8, true, WAVE / 16)
SWMMAC_INTEGERS(swmmac_i32_16x16x32_iu4, 32, u4, i4, false, 2)
SWMMAC_INTEGERS(swmmac_i32_16x16x64_iu4, 64, i4, i4, true, WAVE / 32)
EACH_FLOAT8_PAIR(SWMMAC_FLOAT8, swmmac_f32_16x16x32)
#endif
// clang-format on

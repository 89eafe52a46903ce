// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each buffer instruction on each kind of descriptor, against a model of the manuals' addressing
// and range checks. Where clang has no builtin, LLVM's intrinsic is called by name.
// TIDY: -DCHIP=0x950 -DWAVE=64 -DGENERATION=9
#include "formats.h"

// The offset in each instruction, and the number of dwords that a wave may load into LDS.
enum { IMMEDIATE = 8, LDS_WORDS = (64 * 4) + (IMMEDIATE / 4) };

// A lane stores or combines `a`, compares with `b`, loads into a copy of `c`, and gives `d`. Its
// index is `x` and its offset `y`.
typedef struct {
  registers lanes[WAVE];
  uint8_t *base;
  uint32_t stride_and_swizzle, records, flags, scalar_offset;
  uint32_t lds[LDS_WORDS];
} operands;

#ifdef __AMDGCN__
#define GIVEN ((operands *)argument)
#define RESOURCE                                                                                   \
  BUILTIN(make_buffer_rsrc)(GIVEN->base, GIVEN->stride_and_swizzle, GIVEN->records, GIVEN->flags)
#define RAW RESOURCE, r->y + IMMEDIATE, GIVEN->scalar_offset, 0
#define STRUCTURED RESOURCE, r->x, r->y + IMMEDIATE, GIVEN->scalar_offset, 0

typedef uint32_t four_words __attribute__((ext_vector_type(4)));

static inline four_words descriptor(void *argument) {
  uint64_t base = (uint64_t)GIVEN->base;
  four_words words = {base, base >> 32 | GIVEN->stride_and_swizzle << 16, GIVEN->records,
                      GIVEN->flags};
  for (int i = 0; i < 4; i++)
    words[i] = BUILTIN(readfirstlane)(words[i]);
  return words;
}

static __attribute__((address_space(3), loader_uninitialized)) uint32_t lds[LDS_WORDS];

static inline void copy_words(volatile uint32_t *to, const volatile uint32_t *from, unsigned lane) {
  BUILTIN(s_waitcnt)(0);
  for (unsigned i = lane; i < LDS_WORDS; i += WAVE)
    to[i] = from[i];
}
#else
enum { MEMORY_BYTES = 1 << 15 };

typedef struct {
  unsigned stride, records, scalar_offset;
  unsigned check;                       // OOB_SELECT, from gfx10
  unsigned element_bytes, index_stride; // if swizzled
  unsigned stride_scale;                // the field of gfx12
  bool adds_lane, unbound;
} buffer;

static const buffer buffers[] = {
    {0, 5000, 0, 3},
    {0, 298, 0, 3},
    {0, 313, 20, 3},
    {0, 16, 32, 3},
    {0, 0, 0, 2},
    {0, 300, 16, 2},
    {0, 5000, 0, 3, .unbound = true},
    {48, 41, 64, 0},
    {48, 41, 0, 1},
    {48, 500, 8, 3},
    {48, 41, 0, 0, 4, 8},
    {32, 57, 16, 3, 4, 32},
    {16, 20, 0, 2, .adds_lane = true},
    {48, 20, 0, 0, .adds_lane = true},
    {0, 9, 256, 2, 4, 64, .adds_lane = true},
#if GENERATION >= 11
    {48, 41, 0, 1, 16, 16},
#endif
#if GENERATION == 12
    {12, 41, 0, 0, .stride_scale = 1},
#endif
};

static void describe(const buffer *b, operands *given) {
  unsigned swizzle = GENERATION < 11 ? 2 : b->element_bytes == 16 ? 3 : 1;
  given->stride_and_swizzle = b->stride | (b->element_bytes ? swizzle << 14 : 0);
  given->records = b->records;
  given->scalar_offset = b->scalar_offset;
  given->flags =
      b->adds_lane << 23 | (b->index_stride ? __builtin_ctz(b->index_stride / 8) << 21 : 0);
  if (!b->unbound && !b->adds_lane)
    given->flags |= GENERATION == 9 ? 0x20000 : 0x14000;
  if (GENERATION > 9)
    given->flags |= b->check << 28 | b->stride_scale << 18 | (GENERATION == 10) << 24;
}

typedef enum { LOAD, STORE, ATOMIC, SCALAR, TO_LDS, GLOBAL_TO_LDS } access_kind;

typedef struct {
  access_kind kind;
  unsigned bytes;
  bool indexed, no_offset, is_signed, no_return;
  unsigned half;                                     // 1 or 2, for the low or high one alone
  uint64_t (*combine)(uint64_t, uint64_t, uint64_t); // memory, `a` and `b`
  const format *floats;                              // of an atomic, if it has any
} access;

static bool is_out_of_range(const buffer *b, const access *a, uint64_t stride, unsigned index,
                            uint64_t offset, unsigned payload) {
  int64_t reduced = (int64_t)b->records - b->scalar_offset;
  if (b->unbound)
    return true;
  if (GENERATION == 9) {
    if (b->adds_lane && !a->indexed)
      return false;
    return a->indexed && stride ? index >= b->records : (int64_t)offset + payload > reduced;
  }
  switch (b->check) {
  case 0:
    return index >= b->records || (GENERATION == 10 ? offset >= stride : offset + payload > stride);
  case 1:
    return index >= b->records;
  case 2:
    return b->records == 0;
  default:
    if (b->element_bytes && stride)
      return index >= reduced || offset + payload > stride;
    return (int64_t)offset + payload > reduced;
  }
}

// Of the part of a lane's access that begins `at` bytes in; negative if out of range.
static long locate(const buffer *b, const access *a, const registers *r, unsigned lane, unsigned at,
                   unsigned payload) {
  uint64_t stride = (uint64_t)b->stride * (b->stride_scale ? 4 : 1);
  unsigned index = (a->indexed ? r->x : 0) + (b->adds_lane ? lane : 0);
  uint64_t offset = (a->no_offset ? 0 : r->y) + IMMEDIATE + at;
  if (a->kind == GLOBAL_TO_LDS)
    return (long)offset;
  if (a->kind == SCALAR) {
    offset = b->scalar_offset + at;
    uint64_t size = (uint64_t)b->records * (b->stride ? b->stride : 1);
    return offset + payload > size ? -1 : (long)offset;
  }
  if (is_out_of_range(b, a, stride, index, offset, payload))
    return -1;
  unsigned size = b->element_bytes;
  if (!size)
    return (long)(b->scalar_offset + (index * stride) + offset);
  return (long)(b->scalar_offset +
                (((index / b->index_stride * stride) + (offset / size * size)) * b->index_stride) +
                (index % b->index_stride * size) + (offset % size));
}

typedef struct {
  uint32_t memory[MEMORY_BYTES / 4], lds[LDS_WORDS], result[WAVE][32];
  uint8_t stores[MEMORY_BYTES]; // if a byte gets several, any may win
} outcome;

static void model_part(const access *a, const registers *r, unsigned lane, unsigned at,
                       unsigned bytes, long address, outcome *out) {
  unsigned bits = 8 * bytes;
  uint64_t old = address < 0 ? 0 : get_bits(out->memory, 8 * address, bits);
  uint64_t data = get_bits(r->a, (8 * at) + (a->half == 2 ? 16 : 0), bits);
  if (address >= 0 && a->kind == ATOMIC)
    put_bits(out->memory, 8 * address, bits, a->combine(old, data, get_bits(r->b, 0, bits)));
  if (address >= 0 && a->kind == STORE) {
    put_bits(out->memory, 8 * address, bits, data);
    for (unsigned i = 0; i < bytes; i++)
      out->stores[address + i]++;
  }
  if (a->is_signed && old >> (bits - 1))
    old |= UINT64_MAX << bits;
  if (a->kind == TO_LDS || a->kind == GLOBAL_TO_LDS)
    out->lds[(IMMEDIATE + at + (lane * (a->bytes > 4 ? 16 : 4))) / 4] = old;
  else if (a->half && a->kind == LOAD)
    put_bits(out->result[lane], 16 * (a->half - 1), 16, old);
  else if (a->kind != STORE && !a->no_return)
    put_bits(out->result[lane], 8 * at, bits < 32 ? 32 : bits, old);
}

// An atomic's operands are often near one another. Floats are small whole numbers.
static void draw_numbers(const access *a, uint32_t *words, size_t bytes) {
  unsigned bits = a->floats ? a->floats->bits : 8 * a->bytes;
  for (unsigned at = 0; at < 8 * bytes; at += bits) {
    int small = (int)(random_bits() % 4) - 1;
    if (a->floats || random_bits() % 4)
      put_bits(words, at, bits, a->floats ? encode(a->floats, small) : (uint64_t)small);
  }
}

static bool agrees(const access *a, const buffer *b, const char *kernel, operands *given,
                   const uint32_t *memory) {
  static outcome expected;
  describe(b, given);
  memcpy(given->base, memory, MEMORY_BYTES);
  memcpy(expected.memory, memory, MEMORY_BYTES);
  memset(expected.stores, 0, MEMORY_BYTES);
  fill_randomly(given->lds, sizeof given->lds);
  memcpy(expected.lds, given->lds, sizeof given->lds);
  unsigned part = a->kind == ATOMIC || a->bytes < 4 ? a->bytes : 4;
  for (unsigned lane = 0; lane < WAVE; lane++) {
    registers *r = &given->lanes[lane];
    fill_randomly(r->a, 16);
    fill_randomly(r->c, 4);
    if (a->kind == ATOMIC) {
      draw_numbers(a, r->a, 8);
      draw_numbers(a, r->b, 8);
    }
    r->x = lane * 7 % 64;
    r->y = part * (random_bits() % ((b->stride && lane % 4 ? 48 : 400) / part));
    // Programs switch a lane off with a huge offset.
    if (b->check == 3 && lane == 5 && !a->indexed && a->kind != GLOBAL_TO_LDS)
      r->y = 1U << 31;
    memcpy(r->d, r->c, sizeof r->d);
    memcpy(expected.result[lane], r->c, sizeof r->c);
    for (unsigned at = 0; at < a->bytes; at += part)
      model_part(a, r, lane, at, part, locate(b, a, r, lane, at, part), &expected);
  }

  run_trial_kernel(kernel, given, WAVE);
  bool same = !memcmp(given->lds, expected.lds, sizeof given->lds);
  for (unsigned lane = 0; lane < WAVE; lane++)
    same &= !memcmp(given->lanes[lane].d, expected.result[lane], a->bytes < 4 ? 4 : a->bytes);
  if (memcmp(given->base, expected.memory, MEMORY_BYTES) != 0)
    for (unsigned i = 0; i < MEMORY_BYTES; i++)
      same &= expected.stores[i] > 1 || given->base[i] == ((uint8_t *)expected.memory)[i];
  return same;
}

static bool accesses(const char *kernel, access a) {
  static operands *given;
  static uint32_t memory[MEMORY_BYTES / 4];
  if (!given) {
    given = allocate_shared(sizeof *given);
    given->base = allocate_shared(MEMORY_BYTES);
  }
  fill_randomly(memory, sizeof memory);
  if (a.kind == ATOMIC) {
    enum { PERIOD = 250 };
    draw_numbers(&a, memory, PERIOD * sizeof *memory);
    for (size_t i = PERIOD; i < MEMORY_BYTES / 4; i++)
      memory[i] = memory[i - PERIOD];
  }
  bool same = true;
  for (const buffer *b = buffers; b < buffers + (sizeof buffers / sizeof *b); b++) {
    // An atomic must be aligned, and fit an element.
    if (a.kind == ATOMIC && (b->scalar_offset % a.bytes || b->element_bytes % a.bytes))
      continue;
    if (!agrees(&a, b, kernel, given, memory)) {
      printf("%s differs on buffer %td\n", kernel, b - buffers);
      same = false;
    }
  }
  return same;
}

static uint64_t add_halves(uint64_t x, uint64_t y) {
  uint64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 16)
    sum |= encode(&f16, decode(&f16, x >> shift & 0xffff) + decode(&f16, y >> shift & 0xffff))
           << shift;
  return sum;
}
#endif

// clang-format off
#define ACCESS(name, statements, ...)                                                              \
  TRIAL(name, statements, accesses(kernel, (access){__VA_ARGS__}))

#define RAW_PAIR(bits, loaded, stored)                                                             \
  ACCESS(load_b##bits, __auto_type value = BUILTIN(raw_buffer_load_b##bits)(RAW); OUT(loaded),     \
         LOAD, bits / 8)                                                                           \
  ACCESS(store_b##bits, BUILTIN(raw_buffer_store_b##bits)(stored, RAW), STORE, bits / 8)
RAW_PAIR(8, (uint32_t)value, r->a[0])
RAW_PAIR(16, (uint32_t)value, r->a[0])
RAW_PAIR(32, value, r->a[0])
RAW_PAIR(64, value, IN(a, 2))
RAW_PAIR(96, value, IN(a, 3))
RAW_PAIR(128, value, IN(a, 4))
ACCESS(load_i8, OUT((int)(int8_t)BUILTIN(raw_buffer_load_b8)(RAW)), LOAD, 1, .is_signed = true)
ACCESS(load_i16, OUT((int)(int16_t)BUILTIN(raw_buffer_load_b16)(RAW)), LOAD, 2, .is_signed = true)

// Assembly takes no vector of one element.
#define TYPE_OF_1 uint32_t
#define TYPE_OF_2 uint64_t
#define TYPE_OF_3 WORDS(3)
#define TYPE_OF_4 WORDS(4)
#define TYPE_OF_8 WORDS(8)
#define TYPE_OF_16 WORDS(16)
#define WAIT "\ns_waitcnt 0"
// `address` is the text for %1, which holds `registers`. The data are %0.
#define ASSEMBLY(name, mnemonic, data, words, address, registers, modes, ...)                      \
  ACCESS(name,                                                                                     \
         TYPE_OF_##words value = *(TYPE_OF_##words *)r->data;                                      \
         __asm__ volatile("s_nop 7\nbuffer_" mnemonic " %0, " address ", %2, %3 " modes            \
                          " offset:8" WAIT                                                         \
                          : "+v"(value)                                                            \
                          : "v"(registers), "s"(descriptor(argument)),                             \
                            "s"(BUILTIN(readfirstlane)(GIVEN->scalar_offset)) : "memory");         \
         if (r->data == r->c) OUT(value),                                                          \
         __VA_ARGS__)
#define ADDRESS_MODES(verb, data, KIND)                                                            \
  ASSEMBLY(verb##_unaddressed, #verb "_dwordx2", data, 2, "off", 0, "", KIND, 8,                   \
           .no_offset = true)                                                                      \
  ASSEMBLY(verb##_by_index, #verb "_dwordx3", data, 3, "%1", r->x, "idxen", KIND, 12,              \
           .indexed = true, .no_offset = true)                                                     \
  ASSEMBLY(verb##_by_both, #verb "_dwordx4", data, 4, "%1", *(uint64_t *)&r->x, "idxen offen",     \
           KIND, 16, .indexed = true)
ADDRESS_MODES(load, c, LOAD)
ADDRESS_MODES(store, a, STORE)

#define HALF(mnemonic, data, ...)                                                                  \
  ASSEMBLY(mnemonic, #mnemonic, data, 1, "%1", r->y, "offen", __VA_ARGS__)
HALF(load_ubyte_d16, c, LOAD, 1, .half = 1)
HALF(load_ubyte_d16_hi, c, LOAD, 1, .half = 2)
HALF(load_sbyte_d16, c, LOAD, 1, .is_signed = true, .half = 1)
HALF(load_sbyte_d16_hi, c, LOAD, 1, .is_signed = true, .half = 2)
HALF(load_short_d16, c, LOAD, 2, .half = 1)
HALF(load_short_d16_hi, c, LOAD, 2, .half = 2)
HALF(store_byte_d16_hi, a, STORE, 1, .half = 2)
HALF(store_short_d16_hi, a, STORE, 2, .half = 2)

// The result takes the place of the offset.
ACCESS(load_over_address,
       __auto_type value = IN(c, 4);
       __asm__ volatile("v_mov_b32 v8, %1\ns_nop 7\n"
                        "buffer_load_dwordx4 v[8:11], v8, %2, %3 offen offset:8" WAIT
                        : "={v[8:11]}"(value)
                        : "v"(r->y), "s"(descriptor(argument)),
                          "s"(BUILTIN(readfirstlane)(GIVEN->scalar_offset)));
       OUT(value),
       LOAD, 16)

#define SCALAR_LOAD(mnemonic, words, ...)                                                          \
  ACCESS(scalar_##mnemonic,                                                                        \
         TYPE_OF_##words value;                                                                    \
         __asm__ volatile("s_nop 7\ns_buffer_load_" #mnemonic " %0, %1, %2" WAIT : "=&s"(value)    \
                          : "s"(descriptor(argument)),                                             \
                            "s"(BUILTIN(readfirstlane)(GIVEN->scalar_offset)));                    \
         OUT(value),                                                                               \
         SCALAR, __VA_ARGS__)
SCALAR_LOAD(dword, 1, 4)
SCALAR_LOAD(dwordx2, 2, 8)
SCALAR_LOAD(dwordx4, 4, 16)
SCALAR_LOAD(dwordx8, 8, 32)
SCALAR_LOAD(dwordx16, 16, 64)
#if GENERATION == 12
SCALAR_LOAD(b96, 3, 12)
SCALAR_LOAD(u8, 1, 1)
SCALAR_LOAD(i8, 1, 1, .is_signed = true)
SCALAR_LOAD(u16, 1, 2)
SCALAR_LOAD(i16, 1, 2, .is_signed = true)
ACCESS(prefetches, BUILTIN(s_buffer_prefetch_data)(RESOURCE, 0, 1);
       OUT(BUILTIN(raw_buffer_load_b32)(RAW)), LOAD, 4)
#endif

// `outcome` is of the memory's `x`, the data's `y` and the compared `z`.
#ifdef __AMDGCN__
#define COMBINE(name, type, outcome)
#define INTRINSIC(name, type, suffix, ...)                                                         \
  type name##_intrinsic(__VA_ARGS__, __amdgpu_buffer_rsrc_t, int, int, int, int)                   \
      __asm__("llvm.amdgcn.struct.ptr.buffer.atomic." suffix);
#else
#define COMBINE(name, type, outcome)                                                               \
  static uint64_t name##_outcome(uint64_t memory, uint64_t data, uint64_t compared) {              \
    __attribute__((unused)) type x = *(type *)&memory, y = *(type *)&data, z = *(type *)&compared; \
    *(type *)&memory = (outcome);                                                                  \
    return memory;                                                                                 \
  }
#define INTRINSIC(name, type, suffix, ...)
#endif
#define DATA(field, type) (*(type *)r->field)
#define ATOMIC_AS(name, type, outcome, statements, ...)                                            \
  COMBINE(name, type, outcome)                                                                     \
  ACCESS(name, statements, ATOMIC, sizeof(type), .combine = name##_outcome, __VA_ARGS__)
#define INTEGER_ATOMIC(operation, sign, bits, outcome)                                             \
  INTRINSIC(operation##bits, sign##bits##_t, #operation ".i" #bits, sign##bits##_t)                \
  ATOMIC_AS(operation##bits, sign##bits##_t, outcome,                                              \
            OUT(operation##bits##_intrinsic(DATA(a, sign##bits##_t), STRUCTURED)), .indexed = true)
#define INTEGER_ATOMICS(bits)                                                                      \
  INTEGER_ATOMIC(swap, uint, bits, y)                                                              \
  INTEGER_ATOMIC(add, uint, bits, x + y)                                                           \
  INTEGER_ATOMIC(sub, uint, bits, x - y)                                                           \
  INTEGER_ATOMIC(smin, int, bits, x < y ? x : y)                                                   \
  INTEGER_ATOMIC(umin, uint, bits, x < y ? x : y)                                                  \
  INTEGER_ATOMIC(smax, int, bits, x > y ? x : y)                                                   \
  INTEGER_ATOMIC(umax, uint, bits, x > y ? x : y)                                                  \
  INTEGER_ATOMIC(and, uint, bits, x & y)                                                           \
  INTEGER_ATOMIC(or, uint, bits, x | y)                                                            \
  INTEGER_ATOMIC(xor, uint, bits, x ^ y)                                                           \
  INTEGER_ATOMIC(inc, uint, bits, x >= y ? 0 : x + 1)                                              \
  INTEGER_ATOMIC(dec, uint, bits, x == 0 || x > y ? y : x - 1)                                     \
  INTRINSIC(cmpswap##bits, uint##bits##_t, "cmpswap.i" #bits, uint##bits##_t, uint##bits##_t)      \
  ATOMIC_AS(cmpswap##bits, uint##bits##_t, x == z ? y : x,                                         \
            OUT(cmpswap##bits##_intrinsic(DATA(a, uint##bits##_t), DATA(b, uint##bits##_t),        \
                                          STRUCTURED)),                                            \
            .indexed = true)
INTEGER_ATOMICS(32)
INTEGER_ATOMICS(64)

#define RAW_ATOMIC(builtin, type, outcome, ...)                                                    \
  ATOMIC_AS(builtin, type, outcome,                                                                \
            OUT(BUILTIN(raw_ptr_buffer_atomic_##builtin)(IN(a, sizeof(type) / 4), RAW)),           \
            __VA_ARGS__)
RAW_ATOMIC(add_i32, uint32_t, x + y)
ATOMIC_AS(add_without_return, uint32_t, x + y, BUILTIN(raw_ptr_buffer_atomic_add_i32)(r->a[0], RAW),
          .no_return = true)
#define CDNA2_OR_LATER (CHIP == 0x90a || (CHIP >= 0x942 && GENERATION == 9))
#if CDNA2_OR_LATER || GENERATION >= 11
RAW_ATOMIC(fadd_f32, float, x + y, .floats = &f32)
#endif
#if CDNA2_OR_LATER || GENERATION == 12
RAW_ATOMIC(fadd_v2f16, uint32_t, add_halves(x, y), .floats = &f16)
#endif
#if GENERATION >= 10
RAW_ATOMIC(fmin_f32, float, fminf(x, y), .floats = &f32)
RAW_ATOMIC(fmax_f32, float, fmaxf(x, y), .floats = &f32)
#endif
#if CDNA2_OR_LATER || GENERATION == 10
RAW_ATOMIC(fmin_f64, double, fmin(x, y), .floats = &f64)
RAW_ATOMIC(fmax_f64, double, fmax(x, y), .floats = &f64)
#endif

#if GENERATION <= 10
#define LDS ((__attribute__((address_space(3))) void *)lds)
#define THROUGH_LDS(name, call, ...)                                                               \
  ACCESS(name, copy_words((uint32_t *)lds, GIVEN->lds, lane); BUILTIN(s_waitcnt)(0); call;         \
         copy_words(GIVEN->lds, (uint32_t *)lds, lane), __VA_ARGS__)
#define LOADS_TO_LDS(bytes)                                                                        \
  THROUGH_LDS(raw_to_lds_##bytes,                                                                  \
              BUILTIN(raw_ptr_buffer_load_lds)(RESOURCE, LDS, bytes, r->y, GIVEN->scalar_offset,   \
                                               IMMEDIATE, 0),                                      \
              TO_LDS, bytes)                                                                       \
  THROUGH_LDS(structured_to_lds_##bytes,                                                           \
              BUILTIN(struct_ptr_buffer_load_lds)(RESOURCE, LDS, bytes, r->x, r->y,                \
                                                  GIVEN->scalar_offset, IMMEDIATE, 0),             \
              TO_LDS, bytes, .indexed = true)                                                      \
  THROUGH_LDS(global_to_lds_##bytes,                                                               \
              BUILTIN(global_load_lds)(                                                            \
                  (__attribute__((address_space(1))) void *)(GIVEN->base + r->y), LDS, bytes,      \
                  IMMEDIATE, 0),                                                                   \
              GLOBAL_TO_LDS, bytes)
LOADS_TO_LDS(1)
LOADS_TO_LDS(2)
LOADS_TO_LDS(4)
#if CHIP == 0x950
LOADS_TO_LDS(12)
LOADS_TO_LDS(16)
#endif
#endif
// clang-format on

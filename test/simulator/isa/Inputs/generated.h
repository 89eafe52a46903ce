// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The types and helpers of generated programs. Each helper is defined for all arguments, and gives
// nothing that C leaves to the machine.
#ifndef GENERATED_H
#define GENERATED_H

#include "case.h"

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define VECTOR(type, length) typedef type type##x##length __attribute__((ext_vector_type(length)))
VECTOR(i8, 4);
VECTOR(u8, 4);
VECTOR(i16, 2);
VECTOR(u16, 2);
VECTOR(i32, 2);
VECTOR(u32, 4);
VECTOR(f16, 2);
VECTOR(f32, 2);
VECTOR(f64, 2);

// A NaN made from bits is quiet, as the inputs' are.
#define FLOAT_HELPERS(type, word, bits_of)                                                         \
  static inline word bits_##type(type x) { return bits_of(x); }                                    \
  static inline type from_bits_##type(word bits) {                                                 \
    type x = BIT_CAST(type, word, bits);                                                           \
    return x != x ? (type)__builtin_nan("") : x;                                                   \
  }                                                                                                \
  static inline type number_##type(type x) { return x != x ? 1 : x; }
FLOAT_HELPERS(f16, u16, bits_of_half)
FLOAT_HELPERS(f32, u32, bits_of_float)
FLOAT_HELPERS(f64, u64, bits_of_double)

// The host would round a half twice, through float.
static inline f16 fma_f16(f16 x, f16 y, f16 z) {
#ifdef __AMDGCN__
  return __builtin_fmaf16(x, y, z);
#else
  return (f16)__builtin_fma(x, y, z);
#endif
}
#define fma_f32 __builtin_fmaf
#define fma_f64 __builtin_fma

#define TRUNCATE(type, value, least, most)                                                         \
  ({                                                                                               \
    __auto_type whole = (value);                                                                   \
    whole > (least) && whole < (most) ? (type)whole : (type)7;                                     \
  })

#define DIVIDE(type, numerator, operator, denominator)                                             \
  ({                                                                                               \
    type divisor = (denominator);                                                                  \
    (type)((numerator) operator(divisor == 0 || divisor == (type) - 1 ? (type)3 : divisor));       \
  })

// The result, with its lowest bit turned by the overflow.
#define CHECKED(operation, type, a, b)                                                             \
  ({                                                                                               \
    type wrapped;                                                                                  \
    bool overflowed = __builtin_##operation##_overflow(a, b, &wrapped);                            \
    (type)(wrapped ^ overflowed);                                                                  \
  })

#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)

static inline void fill_cells(thread t) {
  for (int i = 0; i < CELLS; i++) {
    t.local[i] = t.own->i[i % 4] >> i;
    t.global[i] = t.own->i[i % 4] << i;
  }
}

static inline u64 mix_cells(u64 hash, thread t) {
  for (int i = 0; i < CELLS; i++)
    hash = mix(hash, t.local[i] ^ t.global[i]);
  return hash;
}

static inline u32 rotate_32(u32 high, u32 low, u32 count) {
  return (u32)(((u64)high << 32 | low) >> (count & 31));
}

#endif

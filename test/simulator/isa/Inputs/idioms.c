// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// C that selects instructions which random programs seldom reach.
#include "generated.h"

VECTOR(u32, 16);
VECTOR(f64, 8);

#define BITS_AS(type, word, index) BIT_CAST(type, word, (word)t.own->i[index])

// Registers chosen by M0.
#define INDEXED(name, type, values, indices)                                                       \
  CASE(name) {                                                                                     \
    type vector;                                                                                   \
    const int length = __builtin_vectorelements(type);                                             \
    for (int i = 0; i < length; i++)                                                               \
      vector[i] = (u32)(t.values->i[i % 4] >> i);                                                  \
    vector[t.indices->i[0] % length] += vector[t.indices->i[1] % length];                          \
    return (u64)vector[t.indices->i[2] % length] + (u64)vector[3];                                 \
  }
INDEXED(scalar_registers, u32x16, common, common)
INDEXED(vector_registers, u32x16, own, common)
INDEXED(divergent_index, u32x16, own, own)
INDEXED(register_pairs, f64x8, own, common)

#define DOT_OF_FOUR(type)                                                                          \
  CASE(dot_##type) {                                                                               \
    type a = BITS_AS(type, u32, 0);                                                                \
    type b = BITS_AS(type, u32, 1);                                                                \
    return (u32)((a.x * b.x) + (a.y * b.y) + (a.z * b.z) + (a.w * b.w) + (i32)t.own->i[2]);        \
  }
DOT_OF_FOUR(u8x4)
DOT_OF_FOUR(i8x4)

CASE(distance) {
  u32 a = t.own->i[0];
  u32 b = t.own->i[1];
  return MAX(a, b) - MIN(a, b) + (u32)t.own->i[2];
}

CASE(saturated_pair) {
  i32x2 clamped = MIN(MAX(BITS_AS(i32x2, u64, 0), (i32x2)INT16_MIN), (i32x2)INT16_MAX);
  return BIT_CAST(u32, i16x2, __builtin_convertvector(clamped, i16x2));
}

CASE(bytes_to_floats) {
  u8x4 a = BITS_AS(u8x4, u32, 0);
  return bits_f32(((f32)a.x * t.own->f[0]) + ((f32)a.y / 3) - ((f32)a.z * (f32)a.w));
}

CASE(wide_division) {
  u128 numerator = (u128)t.own->i[0] << 64 | t.own->i[1];
  return (u64)(numerator / (t.own->i[2] | 1)) ^ bits_f64((f64)numerator);
}

CASE(indexed_stack_slot) {
  volatile u16 slots[40];
  for (int i = 0; i < 40; i++)
    slots[i] = t.own->i[i % 4] >> i;
  return slots[t.own->i[0] % 40] + slots[t.common->i[0] % 40];
}

// Keeps the nearest of a float's top 16 bits; on a tie, the even one.
CASE(brain_float) {
  u32 bits = bits_f32(number_f32(t.own->f[0]));
#ifdef __AMDGCN__
  return BIT_CAST(u16, __bf16, (__bf16)BIT_CAST(f32, u32, bits));
#else
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

#define FLOAT_ATOMICS(type, space)                                                                 \
  CASE(atomics_##type##_##space) {                                                                 \
    __auto_type cell = (type *)t.space;                                                            \
    *cell = (i16)t.own->i[0];                                                                      \
    type sum = __atomic_fetch_add(cell, (type)(i8)t.own->i[1], __ATOMIC_RELAXED);                  \
    sum += __atomic_fetch_min(cell, (type)(i16)t.own->i[2], __ATOMIC_RELAXED);                     \
    sum += __atomic_fetch_max(cell, (type)(i8)t.own->i[3], __ATOMIC_RELAXED);                      \
    return bits_##type(sum + *cell);                                                               \
  }
FLOAT_ATOMICS(f32, local)
FLOAT_ATOMICS(f32, global)
FLOAT_ATOMICS(f64, local)
FLOAT_ATOMICS(f64, global)

CASE(wrapping_counters) {
  u32 limit = t.own->i[0] % 4;
  u32 *up = (u32 *)t.global;
  u32 *down = (u32 *)t.local;
  *up = *down = t.own->i[1] % 5;
#ifdef __AMDGCN__
  __builtin_amdgcn_atomic_inc32(up, limit, __ATOMIC_RELAXED, "agent");
  __builtin_amdgcn_atomic_dec32(down, limit, __ATOMIC_RELAXED, "workgroup");
#else
  *up = *up >= limit ? 0 : *up + 1;
  *down = *down == 0 || *down > limit ? limit : *down - 1;
#endif
  return *up << 8 | *down;
}

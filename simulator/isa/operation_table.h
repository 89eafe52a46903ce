// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns operations.def into a table of functions, for the includer's WORD_BITS.
#ifndef SIMULATOR_ISA_OPERATION_TABLE_H
#define SIMULATOR_ISA_OPERATION_TABLE_H

#include "float_math.h"

#if WORD_BITS == 32
#define OPERATIONS isa_operations_32
INLINE word get(rows source, size_t lane) { return source.low[lane]; }
INLINE void put(const lane_work *work, size_t lane, word value) { work->low[lane] = value; }
#else
#define OPERATIONS isa_operations_64
INLINE word get(rows source, size_t lane) { return join(source.low[lane], source.high[lane]); }
INLINE void put(const lane_work *work, size_t lane, word value) {
  work->low[lane] = (uint32_t)value;
  work->high[lane] = (uint32_t)(value >> 32);
}
#endif

INLINE word same_word(word a) { return a; }

#define OPERATION(name, value)                                                                     \
  INLINE word compute_##name(word a, word b, word c, word d, source_format f) {                    \
    real x = as_real(a);                                                                           \
    real y = as_real(b);                                                                           \
    real z = as_real(c);                                                                           \
    (void)x, (void)y, (void)z, (void)d, (void)f;                                                   \
    return _Generic((value), real: as_word, default: same_word)(value);                            \
  }                                                                                                \
  static uint64_t name##_one(uint64_t a, uint64_t b, uint64_t c, source_format format) {           \
    return compute_##name((word)a, (word)b, (word)c, 0, format);                                   \
  }                                                                                                \
  VECTORISED static void name##_lanes(const lane_work *work) {                                     \
    const lane_work w = *work;                                                                     \
    FOR_SPAN(lane, w.span) {                                                                       \
      put(&w, lane,                                                                                \
          compute_##name(get(w.source[0], lane), get(w.source[1], lane), get(w.source[2], lane),   \
                         get(w.source[3], lane), w.format));                                       \
    }                                                                                              \
  }
#include "operations.def"
#undef OPERATION

const operation OPERATIONS[OPERATION_COUNT] = {
#define OPERATION(name, value) [OP_##name] = {name##_one, name##_lanes},
#include "operations.def"
#undef OPERATION
};

#endif

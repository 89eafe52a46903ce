// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A trial is for what a case cannot say: its kernel only applies an instruction, while the host
// prepares the operands and judges the outcome. compare.c runs the trials.
#ifndef TRIAL_H
#define TRIAL_H

#include "case.h"

// A lane's operands, as the bits of their registers.
typedef struct {
  _Alignas(128) uint32_t a[32], b[32], c[32], d[32];
  uint32_t x, y;
} registers;

#define PASTE(a, b) PASTE_AS_THEY_ARE(a, b)
#define PASTE_AS_THEY_ARE(a, b) a##b
#define BUILTIN(name) __builtin_amdgcn_##name

#ifdef __AMDGCN__
// With lax conversions, these pass for any type of as many registers, a scalar too.
#define WORDS(count)                                                                               \
  __typeof__(__builtin_choose_expr((count) % 2, 0U, 0UL)) __attribute__((vector_size(4 * (count))))
#define IN(field, count) (*(WORDS(count) *)r->field)
#define OUT(value) (*(__typeof__(value) *)r->d = (value))

// The kernel's statements see `argument` and `lane`. The host's expression tells whether it passed.
#define TRIAL(name, statements, ...)                                                               \
  __attribute__((amdgpu_kernel, visibility("protected"))) void name(void *argument) {              \
    unsigned lane = __builtin_amdgcn_workitem_id_x();                                              \
    __attribute__((unused)) registers *r = (registers *)argument + lane;                           \
    statements;                                                                                    \
  }
#else
#include <stdio.h>
#include <string.h>

void add_trial(bool (*passes)(void));
uint64_t random_bits(void);
uint64_t random_float(unsigned bits, unsigned mantissa_bits);
void *allocate_shared(size_t bytes);
// As one workgroup.
void run_trial_kernel(const char *name, void *argument, unsigned threads);

#define TRIAL(name, statements, ...)                                                               \
  static bool try_##name(void) {                                                                   \
    const char *kernel = #name;                                                                    \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  __attribute__((constructor)) static void add_##name(void) { add_trial(try_##name); }

enum { TRIAL_LANES = 256 };

static inline void fill_randomly(void *memory, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 4)
    *(uint32_t *)((char *)memory + at) = (uint32_t)random_bits();
}

static inline registers *random_registers(void) {
  static registers *lanes;
  lanes = lanes ? lanes : allocate_shared(TRIAL_LANES * sizeof *lanes);
  fill_randomly(lanes, TRIAL_LANES * sizeof *lanes);
  return lanes;
}

static inline uint64_t get_bits(const uint32_t *words, unsigned first, unsigned count) {
  uint64_t value = 0;
  for (unsigned i = 0; i < count; i++)
    value |= (uint64_t)(words[(first + i) / 32] >> (first + i) % 32 & 1) << i;
  return value;
}

static inline void put_bits(uint32_t *words, unsigned first, unsigned count, uint64_t value) {
  for (unsigned i = 0; i < count; i++) {
    uint32_t bit = 1U << (first + i) % 32;
    words[(first + i) / 32] = (words[(first + i) / 32] & ~bit) | (value >> i & 1 ? bit : 0);
  }
}
#endif

#endif

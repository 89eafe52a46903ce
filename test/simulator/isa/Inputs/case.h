// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A case is a function of a thread's inputs that is compiled twice: as a kernel, and for the host,
// where compare.c runs it for every thread and expects the same result.
#ifndef CASE_H
#define CASE_H

#include <stdbool.h>
#include <stdint.h>

enum { GROUPS = 8, GROUP_SIZE = 96, THREADS = GROUPS * GROUP_SIZE, CELLS = 8, TOTALS = 8 };

// Random, with many values at the edges of each type. No NaN is signalling.
typedef struct {
  uint64_t i[4];
  double d[4];
  float f[4];
  _Float16 h[4];
} inputs;

typedef struct {
  uint64_t results[THREADS];
  uint64_t totals[TOTALS]; // start as zero; compared too
  uint64_t cells[THREADS][CELLS];
} outputs;

typedef struct {
  unsigned id;              // in the group
  const inputs *own;        // this thread's
  const inputs *common;     // the same in the whole group, so that the scalar ALU gets work
  const inputs *group;      // those of each thread in the group
  uint64_t *global, *local; // CELLS each, this thread's own; junk at first
  uint64_t *totals;
} thread;

static inline thread describe_thread(const inputs *in, outputs *out, unsigned group, unsigned id,
                                     uint64_t *local) {
  unsigned first = group * GROUP_SIZE;
  return (thread){id,    &in[first + id], &in[group], &in[first], out->cells[first + id],
                  local, out->totals};
}

#define BIT_CAST(to, from, value)                                                                  \
  ((union {                                                                                        \
     from before;                                                                                  \
     to after;                                                                                     \
   }){value}                                                                                       \
       .after)

// Which NaN an operation gives is the machine's choice.
static inline uint64_t bits_of_double(double x) {
  return x != x ? UINT64_MAX : BIT_CAST(uint64_t, double, x);
}
static inline uint32_t bits_of_float(float x) {
  return x != x ? UINT32_MAX : BIT_CAST(uint32_t, float, x);
}
static inline uint16_t bits_of_half(_Float16 x) {
  return x != x ? UINT16_MAX : BIT_CAST(uint16_t, _Float16, x);
}

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

#ifdef __AMDGCN__
#define ON_DEVICE(there, on_host) (there)

static
    __attribute__((address_space(3), loader_uninitialized)) uint64_t local_cells[GROUP_SIZE][CELLS];

#define CLOSE_CASE(name, float_bits, ulps)                                                         \
  static inline uint64_t name##_body(thread t);                                                    \
  __attribute__((amdgpu_kernel, visibility("protected"))) void name(const inputs *restrict in,     \
                                                                    outputs *restrict out) {       \
    unsigned group = __builtin_amdgcn_workgroup_id_x();                                            \
    unsigned id = __builtin_amdgcn_workitem_id_x();                                                \
    out->results[(group * GROUP_SIZE) + id] =                                                      \
        name##_body(describe_thread(in, out, group, id, (uint64_t *)local_cells[id]));             \
  }                                                                                                \
  static inline uint64_t name##_body(__attribute__((unused)) thread t)
#else
#define ON_DEVICE(there, on_host) (on_host)

void add_case(const char *name, uint64_t (*body)(thread), unsigned float_bits, unsigned ulps);

#define CLOSE_CASE(name, float_bits, ulps)                                                         \
  static uint64_t name##_body(thread t);                                                           \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    add_case(#name, name##_body, float_bits, ulps);                                                \
  }                                                                                                \
  static uint64_t name##_body(__attribute__((unused)) thread t)
#endif

// CLOSE_CASE gives the bits of a float, which may differ by `ulps`.
#define CASE(name) CLOSE_CASE(name, 64, 0)

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region multiplies matrices with MFMA or WMMA. It reads and writes them through buffers, whose
// range checks pad the operands to a whole tile.
// REQUIRES: gfx90a || gfx942 || gfx1100
// RUN: %compile -DWAVE=%wave && %t
// Under ROCr only pages are known, so an overrun within one passes.
// RUN: %if simulator && !rocr %{ not %t overstate-size 2>&1 | FileCheck %s %}
// SWEEP: wave
// TIDY: -DWAVE=64
#include "check.h"

enum { TILE = 16, ROWS = 13 };

#pragma omp begin declare target
// One wave's product of `a`, which has ROWS rows, and the transpose of `b`.
static void multiply(_Float16 *a, _Float16 *b, float *product, int product_bytes, int lane) {
#ifdef __AMDGCN__
#ifdef __GFX9__
  enum { RAW_BUFFER = 0x00020000, HALVES = 4, SUMS = 4 };
#else
  enum { RAW_BUFFER = 0x31014000, HALVES = 16, SUMS = 8 };
#endif
  typedef _Float16 halves __attribute__((ext_vector_type(HALVES)));
  typedef float floats __attribute__((ext_vector_type(SUMS)));
  __amdgpu_buffer_rsrc_t rows =
      __builtin_amdgcn_make_buffer_rsrc(a, 0, ROWS * TILE * sizeof *a, RAW_BUFFER);
  __amdgpu_buffer_rsrc_t out =
      __builtin_amdgcn_make_buffer_rsrc(product, 0, product_bytes, RAW_BUFFER);
  int line = lane % TILE;
  int group = lane / TILE;
  halves x;
  halves y;
  for (int i = 0; i < HALVES; i++) {
    int at = (line * TILE) + ((group * HALVES + i) % TILE);
    x[i] = __builtin_bit_cast(_Float16, __builtin_amdgcn_raw_buffer_load_b16(rows, 2 * at, 0, 0));
    y[i] = b[at];
  }
  floats sums = 0;
#ifdef __GFX9__
  sums = __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sums, 0, 0, 0);
#else
  sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sums);
#endif
  for (int i = 0; i < SUMS; i++) {
    int row = SUMS == 4 ? (4 * group) + i : (2 * i) + group;
    float sum = sums[i];
    EXPECT(row < ROWS || sum == 0);
    // CHECK: out of bounds: write of 4 bytes
    __builtin_amdgcn_raw_buffer_store_b32(__builtin_bit_cast(unsigned, sum), out,
                                          4 * ((row * TILE) + line), 0, 0);
  }
#endif
}
#pragma omp end declare target

int main(int argc, char **argv) {
  _Float16 a[ROWS][TILE];
  _Float16 b[TILE][TILE];
  float product[ROWS][TILE];
  for (int i = 0; i < TILE * TILE; i++) {
    a[i / TILE % ROWS][i % TILE] = (_Float16)((i % 7) - 3);
    b[i / TILE][i % TILE] = (_Float16)((i % 11) - 4);
  }
  int product_bytes = argc > 1 ? 1 << 20 : (int)sizeof product;
#pragma omp target parallel num_threads(WAVE) map(to : a, b) map(from : product)
  multiply(&a[0][0], &b[0][0], &product[0][0], product_bytes, omp_get_thread_num());

  for (int i = 0; i < ROWS * TILE; i++) {
    float sum = 0;
    for (int k = 0; k < TILE; k++)
      sum += (float)a[i / TILE][k] * (float)b[i % TILE][k];
    EXPECT(product[i / TILE][i % TILE] == sum);
  }
  return finish_on_device();
}

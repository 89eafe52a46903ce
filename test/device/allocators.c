// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// omp_alloc and its family, with traits and fallbacks.
// RUN: %compile-and-run
// RUN: not %t abort 2>&1 | FileCheck %s --check-prefix=ABORT
// RUN: not %t from the-host 2>&1 | FileCheck %s --check-prefix=HOST
// SWEEP: clang
// ABORT: ompwave: {{.*}}an allocator whose fallback is abort_fb had no room
// HOST: ompwave: {{.*}}an allocator was used that omp_init_allocator did not make on this device
#include "check.h"

#include <stdint.h>

#if defined(__AMDGCN__)
#define IS_LDS(pointer)                                                                            \
  __builtin_amdgcn_is_shared((__attribute__((address_space(0))) void *)(pointer))
#elif defined(__NVPTX__)
#define IS_LDS(pointer) __nvvm_isspacep_shared(pointer)
#else
#define IS_LDS(pointer) ((pointer) == NULL)
#endif

#define MAKE(space, ...)                                                                           \
  omp_init_allocator(space, sizeof((omp_alloctrait_t[]){__VA_ARGS__}) / sizeof(omp_alloctrait_t),  \
                     (omp_alloctrait_t[]){__VA_ARGS__})

#pragma omp begin declare target
static int gives_lds(omp_allocator_handle_t allocator, size_t size) {
  char *block = omp_alloc(size, allocator);
  block[0] = block[size - 1] = 1;
  int is_lds = IS_LDS(block);
  omp_free(block, omp_null_allocator);
  return is_lds;
}

static void places(void) {
  for (int handle = omp_default_mem_alloc; handle <= omp_thread_mem_alloc; handle++)
    EXPECT_EQ(gives_lds(handle, 4000),
              handle >= omp_low_lat_mem_alloc && handle <= omp_pteam_mem_alloc);
  EXPECT(!gives_lds(omp_pteam_mem_alloc, 5000));

  EXPECT_EQ(omp_get_default_allocator(), omp_default_mem_alloc);
  omp_set_default_allocator(omp_low_lat_mem_alloc);
  EXPECT(omp_get_default_allocator() == omp_low_lat_mem_alloc && gives_lds(omp_null_allocator, 8));
  omp_set_default_allocator(omp_default_mem_alloc);

  omp_allocator_handle_t team = MAKE(omp_low_lat_mem_space, {omp_atk_access, omp_atv_cgroup},
                                     {omp_atk_fallback, omp_atv_null_fb});
  omp_allocator_handle_t all = MAKE(omp_low_lat_mem_space, {omp_atk_access, omp_atv_all});
  EXPECT(gives_lds(team, 8) && !omp_alloc(5000, team) && !gives_lds(all, 8));
  omp_destroy_allocator(team);
  omp_destroy_allocator(all);
}

static void traits(void) {
  omp_allocator_handle_t pool = MAKE(omp_default_mem_space, {omp_atk_pool_size, 1000},
                                     {omp_atk_alignment, 256}, {omp_atk_fallback, omp_atv_null_fb});
  char *first = omp_alloc(600, pool);
  EXPECT(first && (uintptr_t)first % 256 == 0 && !omp_alloc(401, pool));
  omp_free(first, pool);
  first = omp_aligned_alloc(1024, 1000, pool);
  EXPECT(first && (uintptr_t)first % 1024 == 0);
  EXPECT(!omp_realloc(first, 1001, omp_null_allocator, omp_null_allocator));
  omp_free(first, pool);
  omp_destroy_allocator(pool);

  omp_allocator_handle_t chain =
      MAKE(omp_high_bw_mem_space, {omp_atk_pool_size, 16}, {omp_atk_pinned, omp_atv_default},
           {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, omp_pteam_mem_alloc});
  EXPECT(!gives_lds(chain, 16) && gives_lds(chain, 17));
  omp_destroy_allocator(chain);

  EXPECT_EQ(MAKE(omp_default_mem_space, {omp_atk_alignment, 24}), omp_null_allocator);
  EXPECT_EQ(MAKE(omp_default_mem_space, {omp_atk_fallback, omp_atv_allocator_fb}),
            omp_null_allocator);
  EXPECT(!omp_alloc(0, omp_default_mem_alloc) && !omp_alloc(SIZE_MAX, omp_pteam_mem_alloc));
  EXPECT(!omp_calloc(SIZE_MAX / 2, 4, omp_default_mem_alloc));
}

// More than the team's LDS holds, so that some fall back to the heap.
static void contents(int value) {
  int *words = omp_calloc(20, sizeof *words, omp_pteam_mem_alloc);
  for (int i = 0; i < 20; i++)
    words[i] += value + i;
#pragma omp barrier
  words = omp_realloc(words, 40 * sizeof *words, omp_default_mem_alloc, omp_pteam_mem_alloc);
  for (int i = 0; i < 20; i++)
    EXPECT_EQ(words[i], value + i);
  EXPECT(!omp_realloc(words, 0, omp_null_allocator, omp_null_allocator));
}
#pragma omp end declare target

int main(int argc, char **argv) {
  (void)argv;
  omp_allocator_handle_t hosts = MAKE(omp_large_cap_mem_space, {omp_atk_alignment, 64});
#pragma omp target
  {
    if (argc == 2)
      omp_alloc(9, MAKE(omp_default_mem_space, {omp_atk_pool_size, 8},
                        {omp_atk_fallback, omp_atv_abort_fb}));
    if (argc == 3)
      omp_alloc(8, hosts);
    places();
    traits();
  }
  omp_destroy_allocator(hosts);
#pragma omp target teams num_teams(2) thread_limit(70)
#pragma omp parallel
  {
    contents(1000 * omp_get_thread_num());
    contents(7);
#pragma omp barrier
#pragma omp masked
    EXPECT(gives_lds(omp_pteam_mem_alloc, 4000));
  }
  return finish_on_device();
}

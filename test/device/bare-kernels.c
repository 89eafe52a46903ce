// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Bare kernels with LLVM's grid and lane routines, dynamic LDS, and the routines that describe the
// device.
// RUN: %compile -fopenmp-extensions && %t
// RUN: %compile -fopenmp-extensions -O0 && %t
// SWEEP: clang
// TIDY: -fopenmp-extensions
#include "check.h"

#include <ompx.h>

enum { TEAMS = 3, THREADS = 128 };

static void run_bare(void) {
  int mirrored[TEAMS][THREADS];
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS)                          \
    ompx_dyn_cgroup_mem(THREADS * sizeof(int)) map(from : mirrored)
  {
    int me = ompx_thread_id_x();
    EXPECT_EQ(ompx_block_dim_x(), THREADS);
    EXPECT_EQ(ompx_grid_dim_x(), TEAMS);
    EXPECT_EQ(ompx_block_dim_y() + ompx_thread_id_z(), 1);
    int *lds = llvm_omp_target_dynamic_shared_alloc();
    lds[me] = (ompx_block_id_x() * THREADS) + me;
    ompx_sync_block_acq_rel();
    mirrored[ompx_block_id_x()][me] = lds[THREADS - 1 - me];

    EXPECT_EQ((unsigned)ompx_ballot_sync(~0UL, me % 2), 0xaaaaaaaa);
    int source = me % 16 < 13 ? me + 3 : me;
    EXPECT_EQ(ompx_shfl_down_sync_i(~0UL, me, 3, 16), source);
    EXPECT_EQ(ompx_shfl_down_sync_l(~0UL, ((long)me << 40) - 1, 3, 16), ((long)source << 40) - 1);
    EXPECT_EQ(ompx_shfl_down_sync_f(~0UL, (float)me, 3, 16), source);
    EXPECT_EQ(ompx_shfl_down_sync_d(~0UL, me, 3, 16), source);
  }
  for (int i = 0; i < TEAMS * THREADS; i++)
    EXPECT_EQ(mirrored[i / THREADS][THREADS - 1 - (i % THREADS)], i);
}

static void describe_device(void) {
  int devices = omp_get_num_devices(), device = omp_get_default_device();
#pragma omp target parallel num_threads(2) ompx_dyn_cgroup_mem(8)
  {
    int *lds = llvm_omp_target_dynamic_shared_alloc();
    lds[omp_get_thread_num()] = 5;
#pragma omp barrier
    EXPECT_EQ(lds[0] + lds[1], 10);
    EXPECT_EQ(omp_get_device_num(), device);
    EXPECT_EQ(omp_get_num_devices(), devices);
    EXPECT_EQ(omp_get_initial_device(), devices);
    EXPECT(omp_get_num_procs() > 0);
    EXPECT_EQ(omp_get_max_teams(), 0);
    EXPECT_EQ(omp_get_num_places(), 0);
    EXPECT_EQ(omp_get_proc_bind(), omp_proc_bind_false);
    EXPECT(omp_get_wtick() > 0 && omp_get_wtick() < 1e-6);
    double start = omp_get_wtime(), now = start;
    while (now == start)
      now = omp_get_wtime();
    EXPECT(now > start && now < start + 10);
  }
}

int main(void) {
  run_bare();
  describe_device();
  return finish_on_device();
}

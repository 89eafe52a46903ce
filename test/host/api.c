// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device memory routines, and what they say about bad arguments.
//
// RUN: %compile && env -u OMP_TARGET_OFFLOAD %t 2>&1 | FileCheck %s
// SWEEP: clang
// TIDY: -fopenmp-version=51
#include "check.h"

#include <stdlib.h>
#include <string.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *address, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void llvm_omp_target_free_shared(void *address, int device);
void *llvm_omp_target_lock_mem(void *address, size_t size, int device);
void llvm_omp_target_unlock_mem(void *address, int device);

enum { N = 64 };
static int device, host;

static void copies(void) {
  int in[N], out[N] = {0};
  for (int i = 0; i < N; i++)
    in[i] = i;
  int *a = omp_target_alloc(sizeof in, device), *b = omp_target_alloc(sizeof in, device);
  EXPECT(omp_target_memset(b, 1, sizeof in, device) == b);
  EXPECT_EQ(omp_target_memcpy(a, in, sizeof in, 0, 0, device, host), 0);
  EXPECT_EQ(omp_target_memcpy(b, a, 8, 4, 40, device, device), 0);
#pragma omp target is_device_ptr(b)
  b[2] += 100;
  EXPECT_EQ(omp_target_memcpy(out, b, 16, 4, 0, -1, device), 0);
  EXPECT(!memcmp(out, (int[6]){0, 0x01010101, 10, 111, 0x01010101, 0}, 6 * sizeof *out));
  omp_target_free(a, device);
  omp_target_free(b, device);
  EXPECT(!omp_target_alloc(0, device));
}

static void rectangles(void) {
  int in[4][5][6], out[3][3][8] = {0};
  for (int i = 0; i < 4 * 5 * 6; i++)
    ((int *)in)[i] = i + 1;
  const size_t volume[] = {2, 3, 4}, zeros[] = {0, 0, 0};
  int *block = omp_target_alloc(sizeof(int[2][3][4]), device);
  EXPECT(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, device, host) >= 3);
  EXPECT_EQ(omp_target_memcpy_rect(block, in, sizeof(int), 3, volume, zeros, (size_t[]){1, 2, 1},
                                   volume, (size_t[]){4, 5, 6}, device, host),
            0);
  EXPECT_EQ(omp_target_memcpy_rect_async(out, block, sizeof(int), 3, volume, (size_t[]){1, 0, 3},
                                         zeros, (size_t[]){3, 3, 8}, volume, host, device, 0, NULL),
            0);
#pragma omp taskwait
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 8; k++)
        EXPECT_EQ(out[i][j][k], i > 0 && k >= 3 && k < 7 ? in[i][j + 2][k - 2] : 0);
  omp_target_free(block, device);
}

static void dependences(void) {
  int in[N] = {0}, out[N] = {0}, *buffer = omp_target_alloc(sizeof in, device);
  omp_depend_t order;
#pragma omp depobj(order) depend(inout : buffer)
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(depobj : order) shared(in)
    in[1] = 7;
    omp_target_memset_async(buffer, 0xff, sizeof in, device, 1, &order);
    EXPECT_EQ(omp_target_memcpy_async(buffer, in, 8, 0, 0, device, host, 1, &order), 0);
#pragma omp target nowait depend(inout : buffer) is_device_ptr(buffer)
    buffer[0] = buffer[1] * buffer[2];
    EXPECT_EQ(omp_target_memcpy_async(out, buffer, sizeof out, 0, 0, host, device, 1, &order), 0);
#pragma omp taskwait depend(in : buffer)
    EXPECT_EQ(out[0], -7);
  }
#pragma omp depobj(order) destroy
  omp_target_free(buffer, device);
}

static void associations(void) {
  int a[N] = {5}, *buffer = omp_target_alloc(2 * sizeof a, device);
  EXPECT_EQ(omp_target_associate_ptr(a, buffer, sizeof a, sizeof a, device), 0);
  EXPECT_EQ(omp_target_associate_ptr(a, buffer, sizeof a, sizeof a, device), 0);
  EXPECT(omp_get_mapped_ptr(a + 1, device) == buffer + N + 1 && omp_get_mapped_ptr(a, host) == a);
#pragma omp target map(always, to : a) is_device_ptr(buffer)
  a[1] = buffer[N] + 1;
#pragma omp target exit data map(delete : a)
#pragma omp target update from(a)
  EXPECT_EQ(a[1], 6);
  // CHECK: ompwave: omp_target_associate_ptr: 4 bytes at {{.*}} overlap 256 bytes at {{.*}} mapped
  EXPECT(omp_target_associate_ptr(a + 1, buffer, sizeof *a, 0, device));
  EXPECT_EQ(omp_target_disassociate_ptr(a, device), 0);
  EXPECT(!omp_target_is_present(a, device) && !omp_get_mapped_ptr(a, device));
  // CHECK: ompwave: omp_target_disassociate_ptr: {{.*}} was not given to omp_target_associate_ptr
  EXPECT(omp_target_disassociate_ptr(a, device));
  omp_target_free(buffer, device);
}

static void host_memory(void) {
  int *pinned = llvm_omp_target_alloc_host(sizeof(int), device);
  int *shared = llvm_omp_target_alloc_shared(sizeof(int), device);
  *pinned = 2;
#pragma omp target is_device_ptr(pinned, shared)
  *shared = *pinned + 1;
  EXPECT_EQ(*shared, 3);
  EXPECT(omp_target_is_accessible(pinned, sizeof(int), device));
  llvm_omp_target_free_host(pinned, device);
  llvm_omp_target_free_shared(shared, device);

  int *locked = calloc(N * N * N, sizeof *locked);
  EXPECT(llvm_omp_target_lock_mem(locked, sizeof(int[N][N][N]), device));
#pragma omp target map(locked[0 : N * N * N])
  locked[N] = locked[0] + 9;
  llvm_omp_target_unlock_mem(locked, device);
  EXPECT_EQ(locked[N], 9);
  free(locked);
}

static void mistakes(void) {
  int x = 0, *block = omp_target_alloc(sizeof x, device);
  // CHECK: ompwave: omp_target_alloc: there is no device 99: there {{is|are}}
  EXPECT(!omp_target_alloc(1, 99));
  // CHECK: ompwave: omp_target_alloc: no memory left for 1125899906842624 bytes on device 0, which
  EXPECT(!omp_target_alloc((size_t)1 << 50, device));
  // CHECK: ompwave: omp_target_memcpy: the source is a null pointer
  EXPECT(omp_target_memcpy(block, NULL, sizeof x, 0, 0, device, host));
  // CHECK: ompwave: omp_target_memcpy_rect: 2 elements from 0 on do not fit in the 1 of dimension 1
  const size_t zeros[] = {0, 0}, ones[] = {1, 1};
  EXPECT(omp_target_memcpy_rect(block, &x, sizeof x, 2, (size_t[]){1, 2}, zeros, zeros, ones, ones,
                                device, host));
  omp_target_free(block, device);
  // CHECK: ompwave: omp_target_free: {{.*}} was not allocated on device 0, or has been freed already
  omp_target_free(block, device);
}

int main(void) {
  device = omp_get_default_device();
  host = omp_get_initial_device();
  EXPECT(host == omp_get_num_devices() && host == omp_get_device_num());
#if __clang_major__ >= 22
  EXPECT_EQ(omp_get_device_from_uid(omp_get_uid_from_device(device)), device);
  EXPECT_EQ(omp_get_device_from_uid(omp_get_uid_from_device(host)), host);
#endif
  copies();
  rectangles();
  dependences();
  associations();
  host_memory();
  mistakes();
  // CHECK: {{^}}ok
  return finish_on_device();
}

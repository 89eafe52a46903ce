// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The pool reuses blocks, keeps them apart, bounds what it holds idle and gives that back on need.
//
// RUN: %cc %s %root/libomptarget/{device/pool,support/device_ranges}.c \
// RUN:   %root/plugins/common/status.c -o %t && %t
#include "Inputs/counting-driver.h"
#include "check.h"

#include <pthread.h>
#include <string.h>

#define DEVICE_MEMORY (256 * MIB)
#define IDLE_LIMIT (DEVICE_MEMORY / 16)

static struct pool *pool;

static char *allocate(size_t size) {
  void *address = NULL;
  EXPECT_EQ(pool_allocate(pool, size, &address), STATUS_OK);
  EXPECT_EQ((uintptr_t)address % POOL_ALIGNMENT, 0);
  return address;
}

static void release(void *address) { EXPECT_EQ(pool_release(pool, address), STATUS_OK); }

static void warm_pool_leaves_driver_alone(void) {
  const size_t sizes[] = {0, 1, 256, 256, 5000, 100 * KIB, MIB, 9 * MIB};
  enum { COUNT = sizeof sizes / sizeof *sizes };
  for (int round = 0; round < 100; round++) {
    size_t before = driver.allocations;
    char *blocks[COUNT];
    for (int i = 0; i < COUNT; i++)
      blocks[i] = allocate(sizes[i]);
    for (int i = 0; i < COUNT; i++)
      release(blocks[i]);
    EXPECT(round == 0 || driver.allocations == before);
  }
}

static void only_live_blocks_are_known(void) {
  char *block = allocate(1000);
  size_t size;
  EXPECT(pool_find(pool, block, &size) && size == 1000);
  EXPECT_EQ(driver.marked, 1000);
  EXPECT_EQ(pool_release(pool, block + 8), STATUS_ERROR);
  EXPECT_EQ(pool_release(pool, &size), STATUS_ERROR);
  release(block);
  EXPECT_EQ(driver.marked, 0);
  EXPECT(!pool_find(pool, block, &size));
  EXPECT_EQ(pool_release(pool, block), STATUS_ERROR);
  EXPECT(strstr(failure_message(), "freed already"));
  EXPECT(allocate(1000) != block);
}

static void many_blocks_need_few_slabs(void) {
  enum { COUNT = 100000 };
  static char *blocks[COUNT];
  size_t before = driver.allocations;
  for (int i = 0; i < COUNT; i++) {
    blocks[i] = allocate(256);
    EXPECT(i == 0 || blocks[i] != blocks[i - 1] + 256);
  }
  EXPECT(driver.allocations - before < 30);
  for (int i = 0; i < COUNT; i++)
    release(blocks[i * 7919L % COUNT]);
  EXPECT(driver.held <= IDLE_LIMIT);
}

static void idle_memory_yields(void) {
  driver.capacity = 20 * MIB;
  release(allocate(12 * MIB));
  char *block = allocate(17 * MIB);
  void *none;
  EXPECT_EQ(pool_allocate(pool, 4 * MIB, &none), STATUS_NO_MEMORY);
  EXPECT_EQ(pool_allocate(pool, SIZE_MAX, &none), STATUS_NO_MEMORY);
  driver.capacity = driver.held + KIB; // less than a slab
  release(allocate(8));
  release(block);
  EXPECT(pool_trim(pool));
  EXPECT(!pool_trim(pool));
  EXPECT_EQ(driver.held, 0);
  driver.capacity = SIZE_MAX;
}

// Each block, with the byte after it, keeps what its owner wrote.
static void *churn(void *argument) {
  unsigned seed = *(unsigned *)argument;
  struct {
    char *start;
    size_t size;
    char value;
  } blocks[32] = {0};
  for (int i = 0; i < 5000; i++) {
    int slot = rand_r(&seed) % 32;
    char *old = blocks[slot].start;
    if (old) {
      EXPECT(old[0] == blocks[slot].value && memcmp(old, old + 1, blocks[slot].size) == 0);
      release(old);
    }
    size_t size = (size_t)rand_r(&seed) % (2 << rand_r(&seed) % 17);
    blocks[slot].size = size;
    blocks[slot].value = (char)rand_r(&seed);
    blocks[slot].start = memset(allocate(size), blocks[slot].value, size + 1);
  }
  return NULL;
}

static void threads_get_separate_blocks(void) {
  unsigned seeds[] = {1, 2, 3, 4};
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, churn, &seeds[i]);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
}

static void blocks_over_threshold_are_not_kept(void) {
  release(allocate(KIB + 1));
  EXPECT_EQ(driver.held, 0);
  release(allocate(KIB));
  EXPECT(driver.held > 0);
}

static void with_new_pool(void (*test)(void)) {
  static const struct plugin plugin = {COUNTING_DRIVER};
  driver.marked = 0;
  EXPECT_EQ(pool_create(&plugin, NULL, MEMORY_DEVICE, DEVICE_MEMORY, &pool), STATUS_OK);
  test();
  pool_destroy(pool);
  EXPECT_EQ(driver.held, 0);
}

int main(void) {
  with_new_pool(warm_pool_leaves_driver_alone);
  with_new_pool(only_live_blocks_are_known);
  with_new_pool(many_blocks_need_few_slabs);
  with_new_pool(idle_memory_yields);
  with_new_pool(threads_get_separate_blocks);
  test_settings.pool_threshold = KIB;
  with_new_pool(blocks_over_threshold_are_not_kept);
  return finish();
}

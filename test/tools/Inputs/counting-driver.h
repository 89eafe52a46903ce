// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory functions of a plugin, on the host's heap, with counts and a capacity.
#ifndef OMPWAVE_TEST_COUNTING_DRIVER_H
#define OMPWAVE_TEST_COUNTING_DRIVER_H

#include "device/pool.h"
#include "support/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static struct settings test_settings = {.pool_threshold = UINT64_MAX};
const struct settings *settings(void) { return &test_settings; }

static struct {
  size_t capacity;
  atomic_size_t allocations, held, marked;
} driver = {.capacity = SIZE_MAX};

// The size is kept in front of the block.
static enum status driver_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                                   void **address) {
  (void)device, (void)kind;
  if (size > driver.capacity - driver.held)
    return fail_with(STATUS_NO_MEMORY, "the driver is full");
  size_t *header = aligned_alloc(POOL_ALIGNMENT, POOL_ALIGNMENT + size);
  *header = size;
  *address = (char *)header + POOL_ALIGNMENT;
  driver.allocations++;
  driver.held += size;
  driver.marked += size;
  return STATUS_OK;
}

static enum status driver_release(struct plugin_device *device, enum memory_kind kind,
                                  void *address) {
  (void)device, (void)kind;
  size_t *header = (size_t *)((char *)address - POOL_ALIGNMENT);
  driver.held -= *header;
  free(header);
  return STATUS_OK;
}

static void driver_mark(void *address, size_t size, bool in_use) {
  (void)address;
  driver.marked += in_use ? size : -size;
}

#define COUNTING_DRIVER                                                                            \
  .allocate = driver_allocate, .release = driver_release, .mark_in_use = driver_mark

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lays out the small maps of a region in an arena.
#include "mapping/arena.h"

#include "device/allocation.h"
#include "device/pool.h"
#include "support/array.h"

enum {
  ARENA_SIZE = 80 << 10,
  LARGEST_ITEM = 16 << 10,
  // Unused bytes after each item, so that a checking driver sees an access past the end.
  GAP = 64,
  // Regions start one after another within this window, so that a stale pointer does not at once
  // point into the next region's data.
  START_WINDOW = 8 << 10,
};

static void mark(const struct device *device, void *address, size_t size, bool in_use) {
  if (device->plugin->mark_in_use)
    device->plugin->mark_in_use(address, size, in_use);
}

static void release_arena(struct arena *arena) {
  if (atomic_fetch_sub(&arena->users, 1) > 1)
    return;
  if (arena->on_device)
    device_release(arena->device, MEMORY_DEVICE, arena->on_device);
  if (arena->pinned)
    device_release(arena->device, MEMORY_PINNED, arena->pinned);
  free(arena);
}

static enum status allocate_twins(struct arena *arena) {
  void *block;
  TRY(device_allocate(arena->device, MEMORY_DEVICE, ARENA_SIZE, &block));
  arena->on_device = block;
  mark(arena->device, block, ARENA_SIZE, false);
  TRY(device_allocate(arena->device, MEMORY_PINNED, ARENA_SIZE, &block));
  arena->pinned = block;
  mark(arena->device, block, ARENA_SIZE, false);
  return STATUS_OK;
}

enum status arena_begin(struct queue *queue) {
  struct arena *arena = queue->arena;
  if (arena && atomic_load(&arena->users) == 1) {
    if (arena->used > START_WINDOW)
      arena->used = 0;
    return STATUS_OK;
  }
  if (arena)
    release_arena(arena);
  queue->arena = NULL;

  arena = malloc(sizeof *arena);
  if (!arena)
    return out_of_host_memory();
  *arena = (struct arena){.device = queue->device, .users = 1};
  enum status status = allocate_twins(arena);
  if (status == STATUS_OK)
    queue->arena = arena;
  else
    release_arena(arena);
  return status;
}

bool arena_suits(size_t size) { return size <= LARGEST_ITEM; }

bool arena_place(struct arena *arena, struct mapping *mapping, size_t skew, bool in_place) {
  size_t start = arena->used + skew, end = start + mapping->size + GAP;
  if (end > ARENA_SIZE)
    return false;
  arena->used = (end + POOL_ALIGNMENT - 1) / POOL_ALIGNMENT * POOL_ALIGNMENT;
  atomic_fetch_add(&arena->users, 1);
  mapping->arena = arena;
  mapping->storage = in_place ? STORAGE_ARENA_PINNED : STORAGE_ARENA_DEVICE;
  mapping->device = (in_place ? arena->pinned : arena->on_device) + start;
  mark(arena->device, mapping->device, mapping->size, true);
  return true;
}

void arena_remove(struct mapping *mapping) {
  mark(mapping->arena->device, mapping->device, mapping->size, false);
  release_arena(mapping->arena);
}

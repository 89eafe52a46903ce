// Lays out the small maps of a region in a pack.
#include "pack.h"

#include "array.h"
#include "pool.h"

enum {
  PACK_SIZE = 80 << 10,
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

static void let_go(struct pack *pack) {
  if (atomic_fetch_sub(&pack->users, 1) > 1)
    return;
  if (pack->on_device)
    device_release(pack->device, MEMORY_DEVICE, pack->on_device);
  if (pack->pinned)
    device_release(pack->device, MEMORY_PINNED, pack->pinned);
  free(pack);
}

static enum status allocate_twins(struct pack *pack) {
  void *block;
  TRY(device_allocate(pack->device, MEMORY_DEVICE, PACK_SIZE, &block));
  pack->on_device = block;
  mark(pack->device, block, PACK_SIZE, false);
  TRY(device_allocate(pack->device, MEMORY_PINNED, PACK_SIZE, &block));
  pack->pinned = block;
  mark(pack->device, block, PACK_SIZE, false);
  return STATUS_OK;
}

enum status pack_begin(struct queue *queue) {
  struct pack *pack = queue->pack;
  if (pack && atomic_load(&pack->users) == 1) {
    if (pack->used > START_WINDOW)
      pack->used = 0;
    return STATUS_OK;
  }
  if (pack)
    let_go(pack);
  queue->pack = NULL;

  pack = malloc(sizeof *pack);
  if (!pack)
    return out_of_host_memory();
  *pack = (struct pack){.device = queue->device, .users = 1};
  enum status status = allocate_twins(pack);
  if (status == STATUS_OK)
    queue->pack = pack;
  else
    let_go(pack);
  return status;
}

bool pack_takes(size_t size) { return size <= LARGEST_ITEM; }

bool pack_place(struct pack *pack, struct mapping *mapping, size_t skew, bool in_place) {
  size_t start = pack->used + skew, end = start + mapping->size + GAP;
  if (end > PACK_SIZE)
    return false;
  pack->used = (end + POOL_ALIGNMENT - 1) / POOL_ALIGNMENT * POOL_ALIGNMENT;
  atomic_fetch_add(&pack->users, 1);
  mapping->pack = pack;
  mapping->storage = in_place ? STORAGE_IN_PLACE : STORAGE_PACKED;
  mapping->device = (in_place ? pack->pinned : pack->on_device) + start;
  mark(pack->device, mapping->device, mapping->size, true);
  return true;
}

void pack_remove(struct mapping *mapping) {
  mark(mapping->pack->device, mapping->device, mapping->size, false);
  let_go(mapping->pack);
}

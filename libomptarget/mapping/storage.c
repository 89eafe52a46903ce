// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Chooses where a mapping lives: in the host's own memory, in the region's arena or in the pool.
#include "mapping/storage.h"

#include "device/allocation.h"
#include "device/pool.h"
#include "device/sanitizer.h"
#include "mapping/arena.h"
#include "mapping/check_copies.h"
#include "support/settings.h"
#include "support/source_location.h"

// How far past an aligned address a mapping starts. The base of a section or of a struct's members
// gets the aligned address, so that kernels find the alignment that its type promises, and their
// accesses coalesce. A base that is not itself aligned for every type keeps its misalignment.
static size_t skew_of(const struct mapping *mapping) {
  uintptr_t aligned_base = (uintptr_t)mapping->base / _Alignof(max_align_t) * _Alignof(max_align_t);
  return ((uintptr_t)mapping->host - aligned_base) % POOL_ALIGNMENT;
}

static enum status place(struct construct *construct, struct mapping *mapping, int64_t type) {
  if (!(type & (MAP_CLOSE | MAP_IS_PRIVATE)) && shares_host_memory(construct->device)) {
    mapping->storage = STORAGE_HOST;
    mapping->device = mapping->host;
    return STATUS_OK;
  }
  size_t skew = skew_of(mapping);
  if (construct->device->sanitizer)
    return sanitizer_place(construct->device, mapping, skew);
  // The simulator cannot tell which parts of an arena the host has written.
  bool is_followed = construct->device->is_simulated && settings()->checks & CHECK_UNINITIALISED;
  if (construct->kind == REGION_TARGET && !(type & MAP_CLOSE) && arena_suits(mapping->size) &&
      !is_followed) {
    if (!construct->arena)
      TRY(arena_begin(construct->queue));
    construct->arena = construct->queue->arena;
    if (arena_place(construct->arena, mapping, skew, construct->in_place))
      return STATUS_OK;
  }
  TRY(device_allocate(construct->device, MEMORY_DEVICE, mapping->size + skew, &mapping->block));
  mapping->storage = STORAGE_POOL;
  mapping->device = (char *)mapping->block + skew;
  return STATUS_OK;
}

enum status storage_create(struct construct *construct, struct map_item *item) {
  struct mapping *mapping;
  TRY(mapping_create(item->begin, item->size, item->name, &mapping));
  mapping->base = item_base(item);
  mapping->is_implied = item->type & MAP_IMPLIED;
  mapping->creation = mapping->transaction = construct->transaction;
  enum status status = place(construct, mapping, item->type);
  if (status != STATUS_OK) {
    mapping_destroy(mapping);
    return add_context(status, "cannot map %s",
                       describe_variable(item->name, item->begin, item->size).text);
  }
  item->mapping = mapping;
  item->is_creator = construct->has_created = true;
  return STATUS_OK;
}

static struct observed_operation *observe_storage(const struct construct *construct,
                                                  enum data_kind kind,
                                                  const struct map_item *item) {
  const struct mapping *mapping = item->mapping;
  if (!construct->observed || mapping->storage == STORAGE_HOST)
    return NULL;
  return observe_data_begin(
      construct->observed,
      &(struct data_facts){.kind = kind,
                           .host_address = mapping->host,
                           .device_address = kind == DATA_RELEASE ? mapping->device : NULL,
                           .size = mapping->size,
                           .name = item->name});
}

void storage_announce(const struct construct *construct, const struct map_item *item) {
  observe_allocation_end(observe_storage(construct, DATA_ALLOCATE, item), item->mapping->device);
}

void storage_destroy(const struct construct *construct, const struct map_item *item) {
  struct mapping *mapping = item->mapping;
  if (construct->checked_place)
    check_removal(construct, mapping);
  struct observed_operation *operation = observe_storage(construct, DATA_RELEASE, item);
  if (mapping->arena)
    arena_remove(mapping);
  else if (mapping->block &&
           !sanitizer_release(construct->device, mapping->block, construct->site.location))
    device_release(construct->device, MEMORY_DEVICE, mapping->block);
  observe_operation_end(operation);
  mapping_destroy(mapping);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells a loaded image about its device, and enters its variables in the mapping table.
#include "images/image_globals.h"

#include "device/allocation.h"
#include "images/sanitized_image.h"
#include "ompwave/kernel_abi.h"
#include "support/array.h"
#include "support/device_ranges.h"
#include "support/settings.h"

#include <stdio.h>
#include <string.h>

static bool defines(const struct image *image, const char *name) {
  return elf_image_find_symbol(&image->elf, name, &(struct elf_symbol){0});
}

static enum status find_global(const struct image *image, const char *name, size_t size,
                               void **address) {
  size_t device_size;
  TRY(image->device->plugin->find_global(image->handle, name, address, &device_size));
  skip_red_zones(image, address, &device_size);
  if (device_size != size)
    return fail("%s has %zu bytes on the host and %zu on the device", name, size, device_size);
  return STATUS_OK;
}

static enum status write_global(const struct image *image, struct queue *queue, const char *name,
                                const void *value, size_t size) {
  void *address;
  TRY(find_global(image, name, size, &address));
  TRY(queue_copy_to_device(queue, address, value, size, NULL));
  return queue_wait(queue);
}

struct search {
  const struct library *own;
  bool has_found;
};

static void find_indirect_function(const struct library *library, void *context) {
  struct search *search = context;
  for (size_t i = 0; library != search->own && i < library->entries.count; i++)
    search->has_found |= library->entries.entries[i].kind == ENTRY_INDIRECT_FUNCTION;
}

static enum status allow_calls_out(struct image *image) {
  const struct plugin *plugin = image->device->plugin;
  struct search search = {.own = image->library};
  if (plugin->allow_calls_out)
    each_library(find_indirect_function, &search);
  return search.has_found ? plugin->allow_calls_out(image->bytes, image->elf.size) : STATUS_OK;
}

enum status globals_patch(struct image *image) {
  TRY(allow_calls_out(image));
  uint32_t is_limited = image->device->properties->limits_host_atomics;
  if (defines(image, LIMITED_ATOMICS_SYMBOL))
    TRY(elf_image_write_global(&image->elf, LIMITED_ATOMICS_SYMBOL, &is_limited,
                               sizeof is_limited));
  struct device_info info;
  if (!defines(image, DEVICE_INFO_SYMBOL))
    return STATUS_OK;
  TRY(elf_image_read_global(&image->elf, DEVICE_INFO_SYMBOL, &info, sizeof info));
  info.compute_units = image->device->properties->compute_units;
  info.full_launch_environment = image->has_record_for_each_team = true;
  info.max_teams = default_team_count();
  info.teams_thread_limit = default_teams_thread_limit();
  info.cancellation = settings()->cancellation;
  return elf_image_write_global(&image->elf, DEVICE_INFO_SYMBOL, &info, sizeof info);
}

// For a `link` variable, and for any under unified_shared_memory, the entry is a pointer to it.
static bool is_reference(const struct entry *entry) {
  static const char suffix[] = "_decl_tgt_ref_ptr";
  size_t length = strlen(entry->name), suffix_length = strlen(suffix);
  return length > suffix_length && strcmp(entry->name + length - suffix_length, suffix) == 0;
}

// An inline variable has one host address in all libraries, and the oldest library's copy is
// mapped.
static enum status map_variable(struct image *image, const struct entry *entry, void *address,
                                struct mapping **variable) {
  char name[256];
  snprintf(name, sizeof name, ";%s;unknown;0;0;;", entry->name);
  struct mapping *mapping;
  TRY(mapping_create(entry->address, entry->size, name, &mapping));
  mapping->storage = STORAGE_IMAGE;
  mapping->device = address;

  struct mapping_table *table = &image->device->mappings;
  pthread_mutex_lock(&table->lock);
  bool is_new = !mapping_table_find(table, entry->address, entry->size);
  enum status status = is_new ? mapping_table_insert(table, mapping) : STATUS_OK;
  pthread_mutex_unlock(&table->lock);
  if (is_new && status == STATUS_OK) {
    *variable = mapping;
    device_range_add(address, entry->size);
  } else {
    mapping_destroy(mapping);
  }
  return status;
}

static enum status connect_variable(struct image *image, struct queue *queue, size_t index) {
  const struct entry *entry = &image->library->entries.entries[index];
  void *address;
  TRY(find_global(image, entry->name, entry->size, &address));
  if (is_reference(entry) && image->device->properties->reaches_host_memory)
    TRY(queue_copy_to_device(queue, address, entry->address, entry->size, NULL));
  return map_variable(image, entry, address, &image->entries[index].variable);
}

// The entries are sorted by host address, and so the table is.
static enum status upload_indirect_calls(struct image *image, struct queue *queue,
                                         struct indirect_call *calls, uint64_t *count) {
  const struct entry_table *table = &image->library->entries;
  for (const struct entry *entry = table->entries; entry < table->entries + table->count; entry++) {
    if (entry->kind != ENTRY_INDIRECT_FUNCTION || !defines(image, entry->name))
      continue;
    struct indirect_call *call = &calls[(*count)++];
    call->host_address = (uintptr_t)entry->address;
    void *address;
    TRY(find_global(image, entry->name, sizeof call->device_address, &address));
    TRY(queue_copy_to_host(queue, &call->device_address, address, sizeof call->device_address,
                           NULL));
  }
  TRY(queue_wait(queue));
  if (*count == 0)
    return STATUS_OK;
  for (size_t i = 0, next = 0; next < *count; i++)
    if ((uintptr_t)table->entries[i].address == calls[next].host_address)
      image->entries[i].function = calls[next++].device_address;
  void *block;
  TRY(device_allocate(image->device, MEMORY_DEVICE, *count * sizeof *calls, &block));
  image->indirect_calls = block;
  image->device->has_indirect_functions = true;
  TRY(queue_copy_to_device(queue, block, calls, *count * sizeof *calls, NULL));
  return queue_wait(queue);
}

static enum status write_environment(struct image *image, struct queue *queue) {
  const struct device_properties *properties = image->device->properties;
  struct device_environment environment = {.debug_kind = settings()->device_debug_kind,
                                           .device_count = (uint32_t)device_count(),
                                           .device_number = (uint32_t)image->device->number,
                                           .dynamic_lds_size = settings()->shared_memory_size,
                                           .clock_frequency = properties->clock_frequency,
                                           .hardware_parallelism =
                                               (uint64_t)properties->compute_units *
                                               properties->max_threads_per_unit};
  struct indirect_call *calls = calloc(image->library->entries.count + 1, sizeof *calls);
  if (!calls)
    return out_of_host_memory();
  enum status status = upload_indirect_calls(image, queue, calls, &environment.indirect_call_count);
  free(calls);
  TRY(status);
  environment.indirect_call_table = (uintptr_t)image->indirect_calls;
  return write_global(image, queue, DEVICE_ENVIRONMENT_SYMBOL, &environment, sizeof environment);
}

enum status globals_connect(struct image *image, struct queue *queue) {
  if (defines(image, DEVICE_ENVIRONMENT_SYMBOL))
    TRY(write_environment(image, queue));
  const struct entry_table *table = &image->library->entries;
  for (size_t i = 0; i < table->count; i++)
    if (table->entries[i].kind == ENTRY_VARIABLE && defines(image, table->entries[i].name))
      TRY(connect_variable(image, queue, i));
  return queue_wait(queue);
}

void globals_disconnect(struct image *image) {
  const struct entry_table *entries = &image->library->entries;
  struct mapping_table *table = &image->device->mappings;
  pthread_mutex_lock(&table->lock);
  for (size_t i = 0; i < entries->count; i++) {
    if (entries->entries[i].kind == ENTRY_VARIABLE && image->entries[i].variable) {
      mapping_table_remove(table, image->entries[i].variable);
      device_range_remove(image->entries[i].variable->device);
      mapping_destroy(image->entries[i].variable);
    }
  }
  pthread_mutex_unlock(&table->lock);
  if (image->indirect_calls)
    device_release(image->device, MEMORY_DEVICE, image->indirect_calls);
}

uint64_t globals_find_function(const struct image *image, const void *address) {
  const struct entry_table *table = &image->library->entries;
  const struct entry *entry = image->indirect_calls ? entry_table_find(table, address) : NULL;
  bool is_indirect = entry && entry->kind == ENTRY_INDIRECT_FUNCTION;
  return is_indirect ? image->entries[entry - table->entries].function : 0;
}

uint64_t globals_find_function_anywhere(struct device *device, const void *address) {
  if (!device->has_indirect_functions)
    return 0;
  uint64_t function = 0;
  pthread_mutex_lock(&device->images_lock);
  for (const struct image *image = device->images; image && !function; image = image->next)
    function = globals_find_function(image, address);
  pthread_mutex_unlock(&device->images_lock);
  return function;
}

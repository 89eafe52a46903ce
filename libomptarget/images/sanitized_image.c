// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Starts a device's sanitizer, and tells it of the variables that the passes have padded.
#include "images/sanitized_image.h"

#include "device/sanitizer.h"
#include "images/image_choice.h"
#include "ompwave/services_abi.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_sanitized(const struct elf_image *elf) {
  return elf_image_find_symbol(elf, GUARDED_GLOBALS_SYMBOL, &(struct elf_symbol){0});
}

static bool library_is_sanitized(const struct library *library, const struct device *device) {
  struct image_bytes bytes;
  struct elf_image elf;
  if (choose_image(library, device, &bytes) != STATUS_OK ||
      elf_image_open(&elf, bytes.start, bytes.size) != STATUS_OK)
    return false;
  bool result = is_sanitized(&elf);
  elf_image_close(&elf);
  return result;
}

// The first image that needs the heap decides whether it is checked, and that may be an ordinary
// library of a sanitized program.
static bool makes_heap_for_sanitized(const struct image *image) {
  const struct library *later = library_after(image->library->serial);
  if (!later || !memmem(image->elf.start, image->elf.size, NEEDS_HEAP, strlen(NEEDS_HEAP)))
    return false;
  while (later && !library_is_sanitized(later, image->device))
    later = library_after(later->serial);
  return later != NULL;
}

enum status sanitized_image_prepare(struct image *image) {
  return is_sanitized(&image->elf) || makes_heap_for_sanitized(image)
             ? sanitizer_start(image->device)
             : STATUS_OK;
}

static enum status add_global(struct device *device, const struct guarded_global *global) {
  uintptr_t start = global->symbol + global->red_zone;
  struct guarded_object object = {
      .block = {global->symbol, start + global->size + global->red_zone},
      .start = (char *)start,
      .size = global->size,
      .kind = OBJECT_GLOBAL};
  snprintf(object.name, sizeof object.name, "%.*s", (int)sizeof global->name - 1, global->name);
  return sanitizer_add_global(device, object);
}

enum status sanitized_image_connect(struct image *image, struct queue *queue) {
  if (!is_sanitized(&image->elf))
    return STATUS_OK;
  void *table;
  size_t size;
  TRY(image->device->plugin->find_global(image->handle, GUARDED_GLOBALS_SYMBOL, &table, &size));
  image->guarded = calloc(size / sizeof *image->guarded + 2, sizeof *image->guarded);
  if (!image->guarded)
    return out_of_host_memory();
  TRY(queue_copy_to_host(queue, image->guarded, table, size, NULL));
  TRY(queue_wait(queue));
  for (const struct guarded_global *global = image->guarded; global->symbol; global++)
    TRY(add_global(image->device, global));
  return STATUS_OK;
}

void sanitized_image_disconnect(struct image *image) {
  for (const struct guarded_global *global = image->guarded; global && global->symbol; global++)
    sanitizer_remove_global(image->device, global->symbol);
  free(image->guarded);
}

void skip_red_zones(const struct image *image, void **address, size_t *size) {
  struct guarded_object object;
  if (image->guarded && sanitizer_object_at(image->device, (uintptr_t)*address, false, &object)) {
    *address = object.start;
    *size = object.size;
  }
}

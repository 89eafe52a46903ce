// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Looks kernels up, and reads each one's environment at its first launch.
#include "images/kernel.h"

#include "support/array.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// That of clang 23 ends its numbers early: it wants a record for each team.
static enum status read_clangs_environment(struct kernel *kernel) {
  const struct elf_image *elf = &kernel->image->elf;
  char name[strlen(kernel->name) + sizeof KERNEL_ENVIRONMENT_SUFFIX];
  snprintf(name, sizeof name, "%s%s", kernel->name, KERNEL_ENVIRONMENT_SUFFIX);
  struct elf_symbol symbol;
  if (!elf_image_find_symbol(elf, name, &symbol))
    return STATUS_OK;
  if (symbol.size != SHORT_KERNEL_ENVIRONMENT_SIZE)
    return elf_image_read_global(elf, name, &kernel->environment, sizeof kernel->environment);
  struct kernel_environment read;
  TRY(elf_image_read_global(elf, name, &read, symbol.size));
  memcpy(&kernel->environment, &read, offsetof(struct kernel_environment, reduction_buffer_length));
  kernel->environment.reduction_buffer_length = 1;
  return STATUS_OK;
}

static enum status read_environment(struct kernel *kernel) {
  const struct elf_image *elf = &kernel->image->elf;
  TRY(read_clangs_environment(kernel));
  TRY(elf_image_read_record(elf, kernel->name, KERNEL_SHAPE_SUFFIX, &kernel->shape,
                            sizeof kernel->shape));
  TRY(elf_image_read_record(elf, kernel->name, KERNEL_NEEDS_SUFFIX, &kernel->needs,
                            sizeof kernel->needs));
  TRY(elf_image_read_record(elf, kernel->name, KERNEL_ORIGINALS_SUFFIX, &kernel->originals,
                            sizeof kernel->originals));
  if (kernel->environment.exec_mode & ~(EXEC_MODE_GENERIC | EXEC_MODE_SPMD))
    return fail("it has execution mode %u, and ompwave knows bare (0), generic (1) and SPMD (2, 3)",
                kernel->environment.exec_mode);
  return STATUS_OK;
}

// More waves hide more latency, unless they cost much traffic to the stack. A flat loop with a
// reduction is unrolled, and does better with half the waves if that keeps its loads in flight.
static bool is_better(const struct kernel *kernel, struct plugin_kernel *twin,
                      const struct kernel_resources *resources) {
  enum { MANY_REGISTERS = 128, MOST_SPILLED_BYTES = 128 };
  const struct plugin *plugin = kernel->image->device->plugin;
  const struct kernel_resources *own = &kernel->resources;
  uint32_t block = own->max_threads < DEFAULT_TEAM_SIZE ? own->max_threads : DEFAULT_TEAM_SIZE;
  uint32_t before = plugin->resident_teams(kernel->handle, block, 0);
  uint32_t after = plugin->resident_teams(twin, block, 0);
  if (resources->max_threads < own->max_threads)
    return false;
  if (resources->scratch_bytes > own->scratch_bytes)
    return after > before && own->vector_registers > MANY_REGISTERS &&
           resources->scratch_bytes <= own->scratch_bytes + MOST_SPILLED_BYTES;
  bool is_unrolled = (kernel->shape & (SHAPE_FLAT | SHAPE_LANE_GROUPS)) == SHAPE_FLAT &&
                     kernel->environment.reduction_data_size > 0;
  return (is_unrolled ? 2 * after : after) >= before;
}

static enum status consider_twin(struct kernel *kernel) {
  char name[strlen(kernel->name) + sizeof KERNEL_BUDGETED_SUFFIX];
  snprintf(name, sizeof name, "%s%s", kernel->name, KERNEL_BUDGETED_SUFFIX);
  struct plugin_kernel *twin;
  struct kernel_resources resources;
  TRY(kernel->image->device->plugin->find_kernel(kernel->image->handle, name, &twin, &resources));
  if (is_better(kernel, twin, &resources)) {
    kernel->handle = twin;
    kernel->resources = resources;
  }
  return STATUS_OK;
}

static void free_kernel(struct kernel *kernel) {
  if (kernel)
    free(kernel->small_teams);
  free(kernel);
}

static enum status create_kernel(struct image *image, const char *name, const char *suffix,
                                 const char *location, struct kernel **result) {
  size_t location_size = strlen(location) + 1, name_size = strlen(name) + strlen(suffix) + 1;
  struct kernel *kernel = malloc(sizeof *kernel + location_size + name_size);
  if (!kernel)
    return out_of_host_memory();
  *kernel = (struct kernel){
      .image = image, .name = kernel->location + location_size, .placement = PLACEMENT_INITIALIZER};
  snprintf(kernel->location, location_size + name_size, "%s%c%s%s", location, '\0', name, suffix);
  enum status status = read_environment(kernel);
  if (status == STATUS_OK)
    status = image->device->plugin->find_kernel(image->handle, kernel->name, &kernel->handle,
                                                &kernel->resources);
  if (status == STATUS_OK && kernel->shape & SHAPE_HAS_BUDGETED_TWIN)
    status = consider_twin(kernel);
  if (status != STATUS_OK)
    status = add_context(status, "cannot run kernel %s", kernel->name);
  else if (kernel->shape & SHAPE_HAS_SMALL_TEAMS)
    status = create_kernel(image, name, KERNEL_SMALL_TEAMS_SUFFIX, location, &kernel->small_teams);
  if (status == STATUS_OK)
    *result = kernel;
  else
    free_kernel(kernel);
  return status;
}

// Several libraries have the region of an inline function, and any of them may run it.
static enum status find_kernel(struct device *device, const void *region, const char *location,
                               struct kernel **kernel) {
  const char *refusal = NULL;
  for (struct image *image = device->images; image; image = image->next) {
    const struct entry_table *table = &image->library->entries;
    const struct entry *entry = entry_table_find(table, region);
    bool has_region = entry && entry->kind == ENTRY_KERNEL;
    if (image->refusal && (has_region || (image->library->damage && !refusal)))
      refusal = image->refusal;
    if (image->refusal || !has_region)
      continue;
    struct kernel **slot = &image->entries[entry - table->entries].kernel;
    if (!*slot)
      TRY(create_kernel(image, entry->name, "", location ? location : "", slot));
    *kernel = *slot;
    image->users++;
    return STATUS_OK;
  }
  return fail("%s", refusal ? refusal
                            : "no device code was registered for a target region: link with "
                              "-fopenmp and the --offload-arch that it was compiled with");
}

enum status kernel_acquire(struct device *device, const void *region, const char *location,
                           struct kernel **kernel) {
  pthread_mutex_lock(&device->images_lock);
  enum status status = find_kernel(device, region, location, kernel);
  pthread_mutex_unlock(&device->images_lock);
  return status;
}

void kernel_release(struct kernel *kernel) {
  struct image *image = kernel->image;
  struct device *device = image->device;
  pthread_mutex_lock(&device->images_lock);
  assert(image->users > 0);
  if (--image->users == 0)
    pthread_cond_broadcast(&device->image_idle);
  pthread_mutex_unlock(&device->images_lock);
}

// A driver may take a microsecond to answer, and the question seldom changes.
uint32_t kernel_resident_teams(struct kernel *kernel, uint32_t block, uint32_t dynamic_lds) {
  const struct device *device = kernel->image->device;
  uint64_t question = (uint64_t)dynamic_lds << 32 | (uint64_t)block << 16;
  uint64_t known = atomic_load_explicit(&kernel->last_residency, memory_order_relaxed);
  if ((known & ~(uint64_t)UINT16_MAX) != question) {
    known = question | (uint16_t)device->plugin->resident_teams(kernel->handle, block, dynamic_lds);
    atomic_store_explicit(&kernel->last_residency, known, memory_order_relaxed);
  }
  uint32_t per_unit = (uint16_t)known;
  return device->properties->compute_units * (per_unit ? per_unit : 1);
}

static struct kernel *kernel_at(const struct image *image, size_t index) {
  bool is_kernel = image->entries && image->library->entries.entries[index].kind == ENTRY_KERNEL;
  return is_kernel ? image->entries[index].kernel : NULL;
}

const struct kernel *kernel_with_handle(const struct device *device,
                                        const struct plugin_kernel *handle) {
  for (const struct image *image = device->images; image; image = image->next)
    for (size_t i = 0; i < image->library->entries.count; i++)
      for (const struct kernel *kernel = kernel_at(image, i); kernel; kernel = kernel->small_teams)
        if (kernel->handle == handle)
          return kernel;
  return NULL;
}

void kernels_destroy(struct image *image) {
  for (size_t i = 0; i < image->library->entries.count; i++)
    free_kernel(kernel_at(image, i));
}

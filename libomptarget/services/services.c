// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Provides the memory behind the device library's services, when an image first needs it.
#include "services/services.h"

#include "ompwave/checks_abi.h"
#include "ompwave/services_abi.h"
#include "services/output_drain.h"
#include "support/device_ranges.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  DEFAULT_HEAP_SIZE = 256 << 20,
  DEFAULT_HEAP_FRACTION = 8, // of a small device's memory
  // A page holds blocks of one size, so a small heap gets small pages.
  PREFERRED_PAGE_COUNT = 256,
};

struct services {
  const struct plugin *plugin;
  struct plugin_device *device;
  const struct device_properties *properties;
  uint64_t heap_size;
  bool is_heap_size_set; // by the user
  bool is_heap_watched;
  _Atomic(struct output_drain *) drain;
  _Atomic(const struct stop_record *) stop_record;
  pthread_mutex_t lock; // guards the rest
  struct services_descriptor provided;
  struct checks_descriptor checks;
};

// It lasts as long as the process.
static enum status allocate(struct services *services, enum memory_kind kind, size_t size,
                            void **address) {
  return services->plugin->allocate(services->device, kind, size, address);
}

// Device memory whose first `zeros` bytes are cleared.
static enum status allocate_on_device(struct services *services, struct plugin_queue *queue,
                                      size_t size, size_t zeros, void **address) {
  void *fresh = NULL;
  TRY(allocate(services, MEMORY_DEVICE, size, &fresh));
  TRY(services->plugin->fill(queue, fresh, 0, zeros));
  TRY(services->plugin->wait_queue(queue));
  device_range_add(fresh, size);
  *address = fresh;
  return STATUS_OK;
}

static enum status allocate_coherent_zeros(struct services *services, size_t size, void **address) {
  TRY(allocate(services, MEMORY_COHERENT, size, address));
  memset(*address, 0, size);
  return STATUS_OK;
}

static enum status heap_failure(const struct services *services, enum status status) {
  return add_context(status,
                     "cannot allocate the device heap of %" PRIu64
                     " bytes (LIBOMPTARGET_HEAP_SIZE sets its size)",
                     services->heap_size);
}

static bool wants_checked_heap(const struct services *services) {
  return services->checks.guard_table != NULL || services->is_heap_watched;
}

// Switches on the checked mode of a heap that no kernel has used, and whose blocks lie in `length`
// bytes from `heap->memory`.
static enum status check_heap(struct services *services, struct plugin_queue *queue,
                              const struct heap *heap) {
  size_t length = (size_t)heap->page_count << heap->page_shift;
  size_t quarantine_size =
      sizeof(struct quarantine) + QUARANTINE_PARTS(length) * sizeof(struct quarantine_part);
  void *quarantine = NULL;
  TRY(allocate_on_device(services, queue, quarantine_size + length / SHADOW_GRANULE,
                         quarantine_size, &quarantine));
  void *shadow = (char *)quarantine + quarantine_size;
  TRY(services->plugin->fill(queue, shadow, SHADOW_RED_ZONE, length / SHADOW_GRANULE));
  TRY(services->plugin->wait_queue(queue));
  if (services->is_heap_watched)
    services->plugin->watch_shadow((uintptr_t)heap->memory, length, (uintptr_t)shadow);
  services->checks.heap_shadow = shadow;
  services->checks.quarantine = quarantine;
  return STATUS_OK;
}

static enum status provide_heap(struct services *services, struct plugin_queue *queue,
                                bool is_checked) {
  if (services->heap_size > services->properties->memory_size)
    return heap_failure(
        services, fail("the device has %" PRIu64 " bytes", services->properties->memory_size));
  uint32_t shift = HEAP_MAX_PAGE_SHIFT;
  while (shift > HEAP_MIN_PAGE_SHIFT && services->heap_size >> shift < PREFERRED_PAGE_COUNT)
    shift--;
  size_t page_size = (size_t)1 << shift;
  size_t page_count = (services->heap_size + page_size - 1) >> shift;
  // A size that is set may be just what the program needs, without red zones.
  if (is_checked && services->is_heap_size_set &&
      services->heap_size * CHECKED_BLOCK_GROWTH <= services->properties->memory_size / 2)
    page_count *= CHECKED_BLOCK_GROWTH;
  size_t index_size = HEAP_INDEX_SIZE(page_count);

  void *index = NULL; // then the pages, with one to spare for their alignment
  enum status status = allocate_on_device(
      services, queue, index_size + (page_count + 1) * page_size, index_size, &index);
  if (status != STATUS_OK)
    return heap_failure(services, status);
  char *memory = (char *)index + index_size;
  memory += -(uintptr_t)memory % page_size;
  struct heap heap = {index, memory, (uint32_t)page_count, shift};
  if (is_checked && (status = check_heap(services, queue, &heap)) != STATUS_OK)
    return heap_failure(services, status);
  services->provided.heap = heap;
  return STATUS_OK;
}

static enum status provide_state_pool(struct services *services, struct plugin_queue *queue,
                                      const struct services_descriptor *wanted) {
  if (wanted->state_pool_header_size > wanted->state_pool_size)
    return fail("the image's %s is damaged", SERVICES_SYMBOL);
  enum status status =
      allocate_on_device(services, queue, wanted->state_pool_size, wanted->state_pool_header_size,
                         &services->provided.state_pool);
  if (status != STATUS_OK)
    return add_context(status, "cannot allocate %" PRIu64 " bytes for data sharing",
                       wanted->state_pool_size);
  services->provided.state_pool_size = wanted->state_pool_size;
  return STATUS_OK;
}

static enum status provide_output(struct services *services, struct plugin_queue *queue) {
  void *ring = NULL;
  void *tickets = NULL;
  struct output_drain *drain = NULL;
  TRY(allocate_on_device(services, queue, sizeof(uint64_t), sizeof(uint64_t), &tickets));
  TRY(allocate_coherent_zeros(services, sizeof(struct output_ring), &ring));
  TRY(output_drain_start(ring, &drain));
  services->provided.output_ring = ring;
  services->provided.output_tickets = tickets;
  services->drain = drain;
  return STATUS_OK;
}

static enum status provide_stop_record(struct services *services) {
  void *record = NULL;
  TRY(allocate_coherent_zeros(services, sizeof(struct stop_record), &record));
  services->stop_record = services->provided.stop_record = record;
  return STATUS_OK;
}

static bool mentions(const struct elf_image *image, const char *text) {
  return memmem(image->start, image->size, text, strlen(text)) != NULL;
}

// Earlier versions of the device library have none.
static bool has_checks(const struct elf_image *image) {
  struct checks_descriptor checks;
  return elf_image_find_symbol(image, CHECKS_SYMBOL, &(struct elf_symbol){0}) &&
         elf_image_read_global(image, CHECKS_SYMBOL, &checks, sizeof checks) == STATUS_OK &&
         checks.version == CHECKS_VERSION;
}

// With the lock held.
static enum status hand_over_checks(const struct services *services, struct elf_image *image) {
  if (has_checks(image))
    return elf_image_write_global(image, CHECKS_SYMBOL, &services->checks, sizeof services->checks);
  if (services->checks.heap_shadow && mentions(image, NEEDS_HEAP))
    return fail("the device heap is checked, which the image's version of the device library "
                "cannot do: link it again");
  return STATUS_OK;
}

// With the lock held. `descriptor` is the image's, and gets the addresses.
static enum status provide(struct services *services, struct plugin_queue *queue,
                           const struct elf_image *image, struct services_descriptor *descriptor) {
  const struct services_descriptor *provided = &services->provided;
  if (!provided->stop_record && mentions(image, NEEDS_STOP_RECORD))
    TRY(provide_stop_record(services));
  if (!provided->heap.index && mentions(image, NEEDS_HEAP))
    TRY(provide_heap(services, queue, wants_checked_heap(services) && has_checks(image)));
  if (!provided->state_pool && mentions(image, NEEDS_STATE_POOL))
    TRY(provide_state_pool(services, queue, descriptor));
  if (!provided->output_ring && mentions(image, NEEDS_OUTPUT)) {
    enum status status = provide_output(services, queue);
    if (status != STATUS_OK)
      return add_context(status, "cannot set up printf");
  }
  // An image that lays the pool out differently does without it.
  if (descriptor->state_pool_size == provided->state_pool_size)
    descriptor->state_pool = provided->state_pool;
  descriptor->heap = provided->heap;
  descriptor->output_ring = provided->output_ring;
  descriptor->output_tickets = provided->output_tickets;
  descriptor->host_stdout = stdout;
  descriptor->host_stderr = stderr;
  descriptor->stop_record = provided->stop_record;
  return STATUS_OK;
}

void services_watch_heap(struct services *services) { services->is_heap_watched = true; }

void services_sanitize(struct services *services, const uint64_t *guard_table) {
  pthread_mutex_lock(&services->lock);
  services->checks.guard_table = guard_table;
  pthread_mutex_unlock(&services->lock);
}

enum status services_prepare_image(struct services *services, struct plugin_queue *queue,
                                   struct elf_image *image) {
  if (!elf_image_find_symbol(image, SERVICES_SYMBOL, &(struct elf_symbol){0}))
    return STATUS_OK;
  struct services_descriptor descriptor;
  if (elf_image_read_global(image, SERVICES_SYMBOL, &descriptor, sizeof descriptor) != STATUS_OK ||
      descriptor.version != SERVICES_VERSION)
    return fail("the image holds the device library of another version of ompwave: link the "
                "program again");
  pthread_mutex_lock(&services->lock);
  enum status status = provide(services, queue, image, &descriptor);
  if (status == STATUS_OK)
    status = hand_over_checks(services, image);
  pthread_mutex_unlock(&services->lock);
  TRY(status);
  return elf_image_write_global(image, SERVICES_SYMBOL, &descriptor, sizeof descriptor);
}

// LLVM 19's malloc for AMD GPUs advances `next` and never frees. It traps when `next` passes the
// address of this structure, not that of the memory, plus `size`.
struct llvm_memory_pool {
  uint64_t next, size;
};
struct llvm_memory_pool_tracker {
  uint64_t count, total, smallest, largest;
};
struct llvm_globals {
  struct llvm_memory_pool pool;
  struct llvm_memory_pool_tracker tracker;
};

static void *find_global_of_size(const struct services *services, struct plugin_image *image,
                                 const char *name, size_t size) {
  void *address = NULL;
  size_t found_size = 0;
  if (services->plugin->find_global(image, name, &address, &found_size) != STATUS_OK)
    return NULL;
  return found_size == size ? address : NULL;
}

// With the lock held.
static enum status provide_llvm_pool(struct services *services, struct plugin_queue *queue,
                                     void *pool, void *tracker) {
  void *memory = NULL;
  enum status status = allocate(services, MEMORY_DEVICE, services->heap_size, &memory);
  if (status != STATUS_OK)
    return heap_failure(services, status);
  void *staging = NULL;
  TRY(allocate(services, MEMORY_PINNED, sizeof(struct llvm_globals), &staging));
  struct llvm_globals *values = staging;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): fail() never returns STATUS_OK
  *values = (struct llvm_globals){
      .pool = {(uintptr_t)memory, (uintptr_t)memory + services->heap_size - (uintptr_t)pool},
      .tracker = {.smallest = UINT64_MAX}};
  const struct plugin *plugin = services->plugin;
  TRY(plugin->copy_to_device(queue, pool, &values->pool, sizeof values->pool, NULL));
  TRY(plugin->copy_to_device(queue, tracker, &values->tracker, sizeof values->tracker, NULL));
  return plugin->wait_queue(queue);
}

enum status services_finish_image(struct services *services, struct plugin_queue *queue,
                                  struct plugin_image *image) {
  if (services->plugin->driver_has_malloc)
    return STATUS_OK; // which LLVM's device library then uses
  void *pool = find_global_of_size(services, image, "__omp_rtl_device_memory_pool",
                                   sizeof(struct llvm_memory_pool));
  void *tracker = find_global_of_size(services, image, "__omp_rtl_device_memory_pool_tracker",
                                      sizeof(struct llvm_memory_pool_tracker));
  if (!pool || !tracker)
    return STATUS_OK;
  pthread_mutex_lock(&services->lock);
  enum status status = provide_llvm_pool(services, queue, pool, tracker);
  pthread_mutex_unlock(&services->lock);
  return status;
}

enum status services_create(const struct plugin *plugin, struct plugin_device *device,
                            const struct device_properties *properties, uint64_t heap_size,
                            struct services **services) {
  *services = malloc(sizeof **services);
  if (!*services)
    return out_of_host_memory();
  bool is_heap_size_set = heap_size != 0;
  if (!is_heap_size_set) {
    uint64_t share = properties->memory_size / DEFAULT_HEAP_FRACTION;
    heap_size = share < DEFAULT_HEAP_SIZE ? share : DEFAULT_HEAP_SIZE;
  }
  **services = (struct services){.plugin = plugin,
                                 .device = device,
                                 .properties = properties,
                                 .heap_size = heap_size,
                                 .is_heap_size_set = is_heap_size_set,
                                 .checks.version = CHECKS_VERSION,
                                 .lock = PTHREAD_MUTEX_INITIALIZER};
  return STATUS_OK;
}

uint64_t services_output_count(struct services *services) {
  struct output_drain *drain = services->drain;
  return drain ? output_drain_count(drain) : 0;
}

void services_flush_output(struct services *services) {
  struct output_drain *drain = services->drain;
  if (drain)
    output_drain_flush(drain);
}

static void describe_stop(const struct stop_record *record, FILE *out) {
  switch (record->kind) {
  case STOP_ASSERTION:
    fprintf(out, "%s:%" PRId64 ": %s: assertion `%s' failed", record->texts[1], record->number,
            record->texts[2], record->texts[0]);
    break;
  case STOP_HEAP_FULL:
    fprintf(out,
            "the device heap has no room for %" PRIu64
            " bytes of %s (LIBOMPTARGET_HEAP_SIZE sets its size)",
            (uint64_t)record->number, record->texts[0]);
    break;
  case STOP_EXIT:
    if (record->texts[0][0])
      fputs(record->texts[0], out);
    else
      fprintf(out, "exit(%" PRId64 ") was called", record->number);
    break;
  default:
    fputs(record->texts[0], out);
  }
  fprintf(out, " in team %" PRIu32 ", thread %" PRIu32, record->team, record->thread);
}

bool services_find_stop(struct services *services, struct device_stop *stop) {
  const struct stop_record *shared = services->stop_record;
  if (!shared || __atomic_load_n(&shared->kind, __ATOMIC_ACQUIRE) == STOP_NONE)
    return false;
  struct stop_record record = *shared;
  for (size_t i = 0; i < sizeof record.texts / sizeof *record.texts; i++)
    record.texts[i][sizeof *record.texts - 1] = '\0';
  *stop =
      (struct device_stop){.is_exit = record.kind == STOP_EXIT, .exit_status = (int)record.number};
  stop->record = record;
  stop->is_quiet = stop->is_exit && stop->exit_status == 0 && !record.texts[0][0];
  FILE *out = fmemopen(stop->text, sizeof stop->text - 1, "w");
  if (!out)
    return false;
  describe_stop(&record, out);
  fclose(out);
  return true;
}

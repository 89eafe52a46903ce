// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points that clang calls for target constructs and data directives.
//
// A `nowait` construct is a task on a helper thread, and the entry point is called from there, so
// it may wait like any other.
#include "device/pool.h"
#include "device/sanitizer.h"
#include "entry/selection.h"
#include "launch/region.h"
#include "launch/target_task.h"
#include "mapping/map_enter.h"
#include "mapping/map_exit.h"
#include "mapping/map_update.h"
#include "support/report.h"
#include "support/source_location.h"

#include <inttypes.h>

// What __tgt_target_kernel tells the program: it runs the region's host version on the second.
enum { REGION_DONE = 0, REGION_RUN_ON_HOST = -1 };

#define CALL_SITE(ident, is_nowait)                                                                \
  (&(struct call_site){ident_location(ident), __builtin_return_address(0), .nowait = (is_nowait)})

// The host's version of a region could not use data that other code has put on the device.
static void refuse_if_data_is_on_device(struct device *device, const struct call_site *site,
                                        const struct kernel_arguments *arguments) {
  pthread_mutex_lock(&device->mappings.lock);
  for (int32_t i = 0; i < arguments->count; i++) {
    struct map_item item = {.begin = arguments->begins[i],
                            .size = (size_t)arguments->sizes[i],
                            .type = arguments->types[i],
                            .name = arguments->names ? arguments->names[i] : NULL};
    struct mapping *mapping = item_is_mapped(&item) ? item_find(&device->mappings, &item) : NULL;
    if (mapping ? mapping->storage != STORAGE_HOST
                : pool_find(device->pools[MEMORY_DEVICE], item.begin, &item.size) ||
                      sanitizer_find(device, MEMORY_DEVICE, item.begin, &item.size)) {
      fail("%s; the region cannot run on the host instead, since it uses %s on device %d",
           failure_message(), describe_variable(item.name, item.begin, item.size).text,
           device->number);
      exit_with_failure(site->location);
    }
  }
  pthread_mutex_unlock(&device->mappings.lock);
}

static enum status check_arguments(const struct kernel_arguments *arguments) {
  if (arguments->version != ARGUMENTS_OF_CLANG_19 && arguments->version != ARGUMENTS_OF_CLANG_23)
    return fail("a target region has kernel arguments of version %" PRIu32
                ", and this ompwave reads version %d, that of clang 19 to 22, and %d, that of 23",
                arguments->version, ARGUMENTS_OF_CLANG_19, ARGUMENTS_OF_CLANG_23);
  if (arguments->flags & ~(uint64_t)KERNEL_KNOWN_FLAGS)
    return fail("a target region has the launch flags %#" PRIx64
                ", which this ompwave does not know",
                arguments->flags & ~(uint64_t)KERNEL_KNOWN_FLAGS);
  return STATUS_OK;
}

static int run_target(struct call_site *site, int64_t number, const void *region,
                      const struct kernel_arguments *arguments) {
  if (site->nowait)
    target_task_note_nowait();
  struct region *unfinished = site->nowait ? target_task_begin_region() : NULL;
  struct device *device = device_for_construct(number, site->location);
  struct kernel *kernel;
  if (device && check_arguments(arguments) != STATUS_OK)
    exit_with_failure(site->location);
  if (device && kernel_acquire(device, region, site->location, &kernel) == STATUS_OK) {
    site->kernel = kernel->name;
    site->task_time = site->nowait ? target_task_time() : 0;
    unfinished = region_run(kernel, site, arguments, unfinished, site->nowait && in_target_task());
    if (unfinished)
      target_task_keep(unfinished);
    return REGION_DONE;
  }
  // A task that libomp started after the program's code was unregistered has no one to serve.
  if (device && site->nowait && registry_is_closed())
    return REGION_DONE;
  if (device) {
    refuse_if_data_is_on_device(device, site, arguments);
    fall_back_to_host(site->location);
  }
  region_finish(unfinished);
  return REGION_RUN_ON_HOST;
}

// The arguments repeat the numbers of teams and threads.
EXPORT int __tgt_target_kernel(const struct ident *ident, int64_t device, int32_t teams,
                               int32_t threads, const void *region,
                               const struct kernel_arguments *arguments) {
  (void)teams, (void)threads;
  return run_target(CALL_SITE(ident, arguments->flags & KERNEL_NOWAIT), device, region, arguments);
}

EXPORT int __tgt_target_kernel_nowait(const struct ident *ident, int64_t device, int32_t teams,
                                      int32_t threads, const void *region,
                                      const struct kernel_arguments *arguments) {
  (void)teams, (void)threads;
  return run_target(CALL_SITE(ident, true), device, region, arguments);
}

static enum status run_step(struct construct *construct) {
  if (construct->kind == REGION_UPDATE)
    return map_update(construct);
  return construct->kind == REGION_ENTER_DATA ? map_enter(construct) : map_exit(construct);
}

static void run_directive(enum region_kind kind, const struct call_site *site, int64_t number,
                          const struct map_arrays *arrays) {
  if (site->nowait)
    target_task_note_nowait();
  struct device *device = device_for_construct(number, site->location);
  if (!device)
    return;
  struct queue *queue;
  if (queue_borrow(device, &queue) != STATUS_OK)
    exit_with_failure(site->location);
  struct construct construct;
  if (construct_begin(&construct, kind, queue, site, arrays) != STATUS_OK ||
      run_step(&construct) != STATUS_OK)
    construct_abort(&construct);
  construct_end(&construct);
  queue_return(queue);
}

// The nowait forms also get lists of dependences, which are always empty: libomp has met them.
#define DATA_DIRECTIVE(name, kind, nowait)                                                         \
  EXPORT void name(const struct ident *ident, int64_t device, int32_t count, void **bases,         \
                   void **begins, int64_t *sizes, int64_t *types, void **names, void **mappers) {  \
    run_directive(kind, CALL_SITE(ident, nowait), device,                                          \
                  &(struct map_arrays){count, bases, begins, sizes, types, names, mappers});       \
  }

DATA_DIRECTIVE(__tgt_target_data_begin_mapper, REGION_ENTER_DATA, false)
DATA_DIRECTIVE(__tgt_target_data_begin_nowait_mapper, REGION_ENTER_DATA, true)
DATA_DIRECTIVE(__tgt_target_data_end_mapper, REGION_EXIT_DATA, false)
DATA_DIRECTIVE(__tgt_target_data_end_nowait_mapper, REGION_EXIT_DATA, true)
DATA_DIRECTIVE(__tgt_target_data_update_mapper, REGION_UPDATE, false)
DATA_DIRECTIVE(__tgt_target_data_update_nowait_mapper, REGION_UPDATE, true)

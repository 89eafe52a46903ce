// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The path of a target region, from its map clauses to its end.
#include "launch/region.h"

#include "common/clock.h"
#include "images/image_globals.h"
#include "launch/grid.h"
#include "launch/launch_environment.h"
#include "mapping/arena.h"
#include "mapping/check_region.h"
#include "mapping/map_enter.h"
#include "mapping/map_exit.h"
#include "support/array.h"
#include "support/debugger.h"
#include "support/fortran_output.h"
#include "support/report.h"
#include "support/settings.h"

// A chain of target tasks waits after this many, which bounds the memory that it holds.
enum { LONGEST_CHAIN = 256 };

struct region {
  struct construct construct;
  struct kernel *kernel;
  struct region *earlier; // on the same queue, and on the heap
  unsigned chain_length;
};

static void check(struct region *region, enum status status) {
  if (status != STATUS_OK)
    construct_abort(&region->construct);
}

static uint32_t digits(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// Any scalar that the kernel gets by value may bound a loop in it. The bytes beyond its size are
// undefined.
static uint32_t work_scale_of(const struct kernel_arguments *arguments) {
  uint32_t scale = digits(arguments->trip_count);
  for (int32_t i = 0; i < arguments->count; i++)
    if (arguments->types[i] & MAP_LITERAL && arguments->sizes[i] > 0 && arguments->sizes[i] <= 8) {
      int unused_bits = 64 - 8 * (int)arguments->sizes[i];
      scale += digits((uintptr_t)arguments->bases[i] << unused_bits >> unused_bits);
    }
  return scale;
}

// Then they cross the bus once wherever they lie, however long the kernel runs.
static bool small_maps_are_originals(const struct kernel *kernel,
                                     const struct construct *construct) {
  uint64_t originals = kernel->originals >> 1; // past the launch environment
  for (size_t i = 0; i < construct->count; i++) {
    const struct map_item *item = &construct->items[i];
    bool is_argument = item->type & MAP_KERNEL_ARGUMENT;
    if (item->size && !(item->type & MAP_LITERAL) && arena_suits(item->size) &&
        !(is_argument && originals & 1))
      return false;
    originals >>= is_argument;
  }
  return kernel->originals;
}

static struct observed_operation *observe_launch(const struct region *region, struct kernel *kernel,
                                                 const struct kernel_arguments *arguments,
                                                 const struct launch *launch) {
  if (!region->construct.observed)
    return NULL;
  return observe_launch_begin(
      region->construct.observed,
      &(struct launch_facts){
          .kernel = kernel->name,
          .launch = launch,
          .resources = &kernel->resources,
          .device = region->construct.device->properties,
          .is_simulated = region->construct.device->is_simulated,
          .resident_teams = kernel_resident_teams(
              kernel, launch->threads[0] * launch->threads[1] * launch->threads[2],
              launch->dynamic_lds),
          .needs = kernel->needs.flags,
          .exec_mode = kernel->environment.exec_mode,
          .requested_teams = arguments->teams[0] < 0 ? 1 : (uint32_t)arguments->teams[0],
          .requested_threads = arguments->threads[0] < 0 ? 0 : (uint32_t)arguments->threads[0],
          .trip_count = arguments->trip_count});
}

// clang calls through a function pointer as it is, so one that a region captures is translated
// here.
static enum status find_argument(const struct kernel *kernel, const struct map_item *item,
                                 uint64_t *value) {
  const void *address = item_on_device(item);
  *value = (uintptr_t)address;
  if (item->mapping || !item_is_mapped(item))
    return STATUS_OK;
  struct device *device = kernel->image->device;
  uint64_t own = globals_find_function(kernel->image, address);
  uint64_t function = own ? own : globals_find_function_anywhere(device, address);
  if (!function)
    return STATUS_OK;
  *value = function;
  if (own || kernel->resources.may_call_out)
    return STATUS_OK;
  return fail("kernel %s cannot call an indirect function of another library%s", kernel->name,
              device->plugin->allow_calls_out
                  ? ", which may need more registers than it has: open that library before the "
                    "device's first use, and keep the kernel's teams to 512 threads"
                  : " on this device: link the function into the same library");
}

static enum status launch_kernel(struct region *region, const struct kernel_arguments *arguments) {
  const struct construct *construct = &region->construct;
  struct queue *queue = construct->queue;
  struct kernel *kernel = choose_kernel(region->kernel, arguments);
  struct launch launch;
  TRY(choose_grid(kernel, arguments, &launch));
  uint64_t values[1 + arguments->count];
  TRY(find_launch_environment(queue, kernel, arguments, &launch, &values[launch.argument_count++]));
  for (size_t i = 0; i < construct->count; i++)
    if (construct->items[i].type & MAP_KERNEL_ARGUMENT)
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a mapper's items are never arguments
      TRY(find_argument(kernel, &construct->items[i], &values[launch.argument_count++]));
  launch.arguments = values;
  if (arguments->version == ARGUMENTS_OF_CLANG_23) {
    values[--launch.argument_count] = values[0];
    launch.arguments++;
  }

  if (kernel->needs.flags & KERNEL_PRINTS)
    flush_fortran_output();
  if (settings()->synchronous_regions)
    TRY(queue_wait(queue));
  struct observed_operation *operation = observe_launch(region, kernel, arguments, &launch);
  queue_note_kernel(queue, launch.kernel);
  enum status status =
      queue->device->plugin->launch(queue->handle, &launch, operation_times(operation));
  observe_operation_end(operation);
  if (status != STATUS_OK)
    return add_context(status, "cannot launch kernel %s", kernel->name);
  return settings()->synchronous_regions ? queue_wait(queue) : STATUS_OK;
}

static enum status run_checked(struct region *region, const struct kernel_arguments *arguments) {
  struct region_check state;
  TRY(check_before_kernel(&region->construct, &state));
  TRY(launch_kernel(region, arguments));
  return check_after_kernel(&region->construct, &state);
}

// The queue is idle.
static void end_regions(struct region *region) {
  if (region->earlier) {
    end_regions(region->earlier);
    free(region->earlier);
  }
  check(region, map_exit(&region->construct));
  construct_end(&region->construct);
  kernel_release(region->kernel);
}

static void finish(struct region *region) {
  struct queue *queue = region->construct.queue;
  check(region, queue_wait(queue));
  end_regions(region);
  queue_return(queue);
}

void region_finish(struct region *unfinished) {
  if (unfinished)
    finish(unfinished);
  free(unfinished);
}

// A region can leave its wait to its task if its end changes nothing on the host. A debugger must
// find the thread within the construct when its kernel faults.
static bool may_stay_unfinished(const struct region *region) {
  const struct construct *construct = &region->construct;
  if (construct->has_created || construct->observed || construct->checked_place ||
      region->chain_length >= LONGEST_CHAIN || started_under_debugger())
    return false;
  for (size_t i = 0; i < construct->count; i++)
    if (construct->items[i].type & MAP_ALWAYS)
      return false;
  return true;
}

// Null if the region must be finished now.
static struct region *keep_unfinished(const struct region *region) {
  struct region *unfinished = may_stay_unfinished(region) ? malloc(sizeof *unfinished) : NULL;
  if (unfinished)
    *unfinished = *region;
  return unfinished;
}

static struct queue *take_queue(struct region *region, const char *location) {
  struct device *device = region->kernel->image->device;
  if (region->earlier && region->earlier->construct.device == device) {
    region->chain_length = region->earlier->chain_length + 1;
    return region->earlier->construct.queue;
  }
  region_finish(region->earlier);
  region->earlier = NULL;
  struct queue *queue;
  if (queue_borrow(device, &queue) != STATUS_OK)
    exit_with_failure(location);
  return queue;
}

struct region *region_run(struct kernel *kernel, const struct call_site *site,
                          const struct kernel_arguments *arguments, struct region *unfinished,
                          bool may_leave_unfinished) {
  struct region region = {.kernel = kernel, .earlier = unfinished};
  struct construct *construct = &region.construct;
  struct queue *queue = take_queue(&region, site->location);
  // A mapper reads host memory, which an earlier kernel may be writing.
  if (arguments->mappers && queue_wait(queue) != STATUS_OK)
    exit_with_failure(site->location);
  struct map_arrays maps = map_arrays_of(arguments);
  check(&region, construct_begin(construct, REGION_TARGET, queue, site, &maps));

  enum small_maps place = settings()->small_maps;
  if (place == SMALL_MAPS_AUTO &&
      small_maps_are_originals(choose_kernel(kernel, arguments), construct))
    place = SMALL_MAPS_HOST;
  bool adapts = construct->count && place == SMALL_MAPS_AUTO;
  uint32_t scale = adapts ? work_scale_of(arguments) : 0;
  uint64_t start = adapts ? monotonic_nanoseconds() : 0;
  construct->in_place =
      adapts ? placement_prefers_in_place(&kernel->placement, scale) : place == SMALL_MAPS_HOST;
  check(&region, map_enter(construct));
  check(&region, construct->checked_place ? run_checked(&region, arguments)
                                          : launch_kernel(&region, arguments));
  if (may_leave_unfinished && (unfinished = keep_unfinished(&region)))
    return unfinished;
  check(&region, map_prefetch(construct));
  check(&region, queue_wait(queue));
  if (adapts && construct->arena && !region.earlier)
    placement_record(&kernel->placement, scale, construct->in_place,
                     (int64_t)(monotonic_nanoseconds() - start));
  finish(&region);
  return NULL;
}

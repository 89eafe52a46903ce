// The launch policy. Clauses and ICVs are followed as far as the kernel allows; what they leave
// open comes from the trip count and from how many teams the device holds at once.
#include "grid.h"

#include "settings.h"

#include <inttypes.h>

enum {
  DEFAULT_THREADS = 256,
  FEWEST_DEFAULT_THREADS = 64,
  // A long loop gets this many times the teams that are resident. Fewer would leave compute units
  // idle at the end; with more, each thread would do little besides starting.
  OVERSUBSCRIPTION = 32,
};

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static const struct device_properties *properties_of(const struct kernel *kernel) {
  return kernel->image->device->properties;
}

static uint32_t largest_block(const struct kernel *kernel) {
  uint32_t block =
      smaller(kernel->resources.max_threads, properties_of(kernel)->max_threads_per_team);
  return kernel->environment.max_threads > 0 ? smaller(block, kernel->environment.max_threads)
                                             : block;
}

// In a kernel that started out generic, the trip count is that of a loop over teams alone.
static bool loop_spans_threads(const struct kernel *kernel) {
  return !(kernel->environment.exec_mode & EXEC_MODE_GENERIC);
}

static bool has_teams_reduction(const struct kernel *kernel) {
  return kernel->environment.reduction_data_size > 0;
}

static uint32_t default_threads(const struct kernel *kernel, uint64_t trip_count) {
  const struct device_properties *device = properties_of(kernel);
  uint32_t threads = DEFAULT_THREADS;
  if (trip_count == 0)
    return threads;
  if (!loop_spans_threads(kernel)) {
    // Small teams spend least on barriers, as long as there are enough to fill the device.
    uint64_t lanes = (uint64_t)device->compute_units * device->max_threads_per_unit;
    while (threads > FEWEST_DEFAULT_THREADS && trip_count >= lanes / (threads / 2))
      threads /= 2;
  } else if (!has_teams_reduction(kernel)) {
    // A short loop is spread over the compute units.
    while (threads > FEWEST_DEFAULT_THREADS && trip_count / threads < device->compute_units)
      threads /= 2;
  }
  return threads;
}

static uint32_t wanted_threads(const struct kernel *kernel,
                               const struct kernel_arguments *arguments) {
  if (arguments->threads[0] > 0)
    return (uint32_t)arguments->threads[0];
  uint32_t limit = arguments->teams[0] >= 0 ? default_teams_thread_limit() : 0;
  if (limit)
    return limit;
  bool may_shrink = arguments->teams[0] == 0 && default_team_count() == 0;
  return default_threads(kernel, may_shrink ? arguments->trip_count : 0);
}

// A generic kernel's main thread has a wave of its own.
static uint32_t block_for(const struct kernel *kernel, uint32_t threads) {
  uint64_t wave = kernel->resources.wave_size;
  uint64_t block = kernel->resources.thread_per_wave ? threads * wave : threads;
  if (!(kernel->environment.exec_mode & EXEC_MODE_SPMD))
    block += wave;
  return smaller(block, largest_block(kernel));
}

static uint64_t default_teams(struct kernel *kernel, const struct launch *launch,
                              uint64_t trip_count) {
  uint32_t block = launch->threads[0], wave = kernel->resources.wave_size;
  uint64_t resident = kernel_resident_teams(kernel, block, launch->dynamic_lds);
  if (trip_count == 0)
    return resident;
  uint32_t threads = kernel->resources.thread_per_wave ? (block + wave - 1) / wave : block;
  uint64_t needed = loop_spans_threads(kernel) ? (trip_count - 1) / threads + 1 : trip_count;
  // Each team of a reduction leaves a result to be combined, so there are no more than must be.
  return smaller(needed, has_teams_reduction(kernel) ? resident : resident * OVERSUBSCRIPTION);
}

static uint64_t wanted_teams(struct kernel *kernel, const struct kernel_arguments *arguments,
                             const struct launch *launch) {
  if (arguments->teams[0])
    return arguments->teams[0] > 0 ? (uint64_t)arguments->teams[0] : 1;
  uint32_t count = default_team_count();
  return count ? count : default_teams(kernel, launch, arguments->trip_count);
}

// A bare kernel has no runtime to adapt to a smaller grid, so it gets the one that it asks for.
static enum status take_bare_grid(const struct kernel *kernel,
                                  const struct kernel_arguments *arguments, struct launch *launch) {
  uint64_t block = 1;
  for (int i = 0; i < 3; i++) {
    launch->teams[i] = arguments->teams[i] > 0 ? (uint32_t)arguments->teams[i] : 1;
    launch->threads[i] = arguments->threads[i] > 0 ? (uint32_t)arguments->threads[i] : 1;
    block = smaller(block * launch->threads[i], UINT32_MAX);
  }
  if (block > largest_block(kernel))
    return fail("bare kernel %s asks for %" PRIu64 " threads in a team, and can have %" PRIu32,
                kernel->name, block, largest_block(kernel));
  return STATUS_OK;
}

enum status choose_grid(struct kernel *kernel, const struct kernel_arguments *arguments,
                        struct launch *launch) {
  const struct device_properties *device = properties_of(kernel);
  uint32_t dynamic_lds = settings()->shared_memory_size;
  if (arguments->dynamic_lds > dynamic_lds)
    dynamic_lds = arguments->dynamic_lds;
  if ((uint64_t)kernel->resources.lds_bytes + dynamic_lds > device->lds_per_team)
    return fail("kernel %s needs %" PRIu32 " bytes of static and %" PRIu32
                " of dynamic LDS, and a team can have %" PRIu32,
                kernel->name, kernel->resources.lds_bytes, dynamic_lds, device->lds_per_team);

  *launch = (struct launch){kernel->handle, {1, 1, 1}, {1, 1, 1}, .dynamic_lds = dynamic_lds};
  if (kernel->environment.exec_mode == 0)
    return take_bare_grid(kernel, arguments, launch);
  launch->threads[0] = block_for(kernel, wanted_threads(kernel, arguments));
  // An AMD dispatch counts its lanes in 32 bits.
  uint64_t most_teams = smaller(device->max_teams, UINT32_MAX / launch->threads[0]);
  launch->teams[0] = smaller(wanted_teams(kernel, arguments, launch), most_teams);
  return STATUS_OK;
}

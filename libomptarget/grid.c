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
  // The work that pays for a team beyond those that are resident, or for any team of a reduction.
  CHUNKS_FOR_TEAM = 4,
  CHUNKS_FOR_LARGE_REDUCTION = 16,
  LARGEST_SMALL_REDUCTION = 32, // bytes
};

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t parts(uint64_t whole, uint64_t part) { return (whole - 1) / part + 1; }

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

// A loop over teams and threads keeps whole teams, since clang has fixed the size of its chunks. In
// a loop over teams alone, small teams spend least on barriers, if there are enough to fill the
// device.
static uint32_t default_threads(const struct kernel *kernel, uint64_t trip_count) {
  const struct device_properties *device = properties_of(kernel);
  uint64_t lanes = (uint64_t)device->compute_units * device->max_threads_per_unit;
  uint32_t threads = DEFAULT_THREADS;
  while (!loop_spans_threads(kernel) && threads > FEWEST_DEFAULT_THREADS &&
         trip_count >= lanes / (threads / 2))
    threads /= 2;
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

// Each team of a reduction pays for combining its threads' values, and leaves a result to be
// combined again. So there are no more than are resident, and fewer the larger that result is.
static uint64_t reduction_teams(const struct kernel *kernel, uint64_t chunks, uint64_t resident) {
  if (!loop_spans_threads(kernel))
    return smaller(chunks, resident);
  bool is_large = kernel->environment.reduction_data_size > LARGEST_SMALL_REDUCTION;
  uint64_t teams = parts(chunks, is_large ? CHUNKS_FOR_LARGE_REDUCTION : CHUNKS_FOR_TEAM);
  return smaller(teams, resident);
}

static uint64_t default_teams(struct kernel *kernel, const struct launch *launch,
                              uint64_t trip_count) {
  uint32_t block = launch->threads[0], wave = kernel->resources.wave_size;
  uint64_t resident = kernel_resident_teams(kernel, block, launch->dynamic_lds);
  if (trip_count == 0)
    return resident;
  uint64_t threads = kernel->resources.thread_per_wave ? parts(block, wave) : block;
  uint64_t chunks = loop_spans_threads(kernel) ? parts(trip_count, threads) : trip_count;
  if (has_teams_reduction(kernel))
    return reduction_teams(kernel, chunks, resident);
  uint64_t teams = larger(smaller(chunks, resident), parts(chunks, CHUNKS_FOR_TEAM));
  return smaller(teams, resident * OVERSUBSCRIPTION);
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

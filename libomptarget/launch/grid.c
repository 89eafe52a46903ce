// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The launch policy. Clauses and ICVs are followed as far as the kernel allows; what they leave
// open comes from the trip count and from how many teams the device holds at once.
#include "launch/grid.h"

#include "support/settings.h"

#include <inttypes.h>

enum {
  FEWEST_DEFAULT_THREADS = 64,
  // A long loop gets this many times the teams that are resident. Fewer would leave compute units
  // idle at the end; with more, each thread would do little besides starting.
  OVERSUBSCRIPTION = 128,
  LARGEST_SMALL_REDUCTION = 32, // bytes
  // So many iterations of an unrolled loop take no longer than one, and spare waves their
  // reduction.
  LOADS_IN_FLIGHT = 4,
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

// Small teams spend least on starting and on barriers. A loop over teams alone gets them if there
// are enough to fill the device, and any other loop if it is too short to fill it.
static bool suits_smaller_teams(const struct kernel *kernel, uint64_t trip_count,
                                uint32_t threads) {
  const struct device_properties *device = properties_of(kernel);
  if (kernel->shape & (SHAPE_LANE_GROUPS | SHAPE_TEAM_ARRAYS) ||
      (kernel->shape & SHAPE_FLAT && has_teams_reduction(kernel) && trip_count >= threads))
    return false;
  if (loop_spans_threads(kernel))
    return trip_count / threads < device->compute_units;
  return trip_count >=
         (uint64_t)device->compute_units * device->max_threads_per_unit / (threads / 2);
}

static uint32_t default_threads(const struct kernel *kernel, uint64_t trip_count) {
  uint32_t threads = DEFAULT_TEAM_SIZE;
  while (trip_count && threads > FEWEST_DEFAULT_THREADS &&
         suits_smaller_teams(kernel, trip_count, threads))
    threads /= 2;
  return threads;
}

// A generic kernel's main thread has a wave of its own.
static uint32_t block_for(const struct kernel *kernel, uint32_t threads) {
  uint64_t wave = kernel->resources.wave_size;
  uint64_t block = kernel->resources.thread_per_wave ? threads * wave : threads;
  if (!(kernel->environment.exec_mode & EXEC_MODE_SPMD))
    block += wave;
  return smaller(block, largest_block(kernel));
}

// What the passes added to the kernel's bound is for threads that the program asks for.
static uint32_t choose_block(const struct kernel *kernel,
                             const struct kernel_arguments *arguments) {
  if (arguments->threads[0] > 0)
    return block_for(kernel, (uint32_t)arguments->threads[0]);
  uint32_t limit = arguments->teams[0] >= 0 ? default_teams_thread_limit() : 0;
  if (limit)
    return block_for(kernel, limit);
  bool may_shrink = arguments->teams[0] == 0 && default_team_count() == 0;
  uint32_t block =
      block_for(kernel, default_threads(kernel, may_shrink ? arguments->trip_count : 0));
  if (kernel->needs.default_block)
    block = smaller(block, kernel->needs.default_block);
  return larger(block, block_for(kernel, kernel->needs.most_threads));
}

// A loop's chunks go one to a team until the device is busy, since nothing says how long one takes.
// After that a team gets several, to pay for its start and for combining its reduction.
struct spread {
  uint64_t busy_teams, chunks_for_team, most_teams;
};

static struct spread spread_of(const struct kernel *kernel, uint64_t resident) {
  uint64_t units = properties_of(kernel)->compute_units;
  if (kernel->shape & SHAPE_LANE_GROUPS)
    return (struct spread){
        resident, 1,
        has_teams_reduction(kernel) || kernel->shape & SHAPE_TEAM_ARRAYS ? resident : 4 * resident};
  if (kernel->shape & SHAPE_TEAM_ARRAYS)
    return (struct spread){units, 16, resident};
  if (!has_teams_reduction(kernel))
    return (struct spread){resident, 4, resident * OVERSUBSCRIPTION};
  if (!loop_spans_threads(kernel))
    return (struct spread){resident, 1, resident};
  if (kernel->shape & SHAPE_FLAT ||
      kernel->environment.reduction_data_size <= LARGEST_SMALL_REDUCTION)
    return (struct spread){2 * units, 16, resident};
  return (struct spread){units, 32, resident};
}

// OpenMPOpt makes a chunk as large as the kernel's largest block, whatever block is launched. A
// flat loop has no chunks, but gives each team that many iterations at a time.
static uint64_t chunk_size(const struct kernel *kernel, uint32_t block) {
  if (!loop_spans_threads(kernel))
    return 1;
  // A group may be a whole team, or at most a wave.
  if (kernel->shape & SHAPE_LANE_GROUPS)
    return kernel->shape & SHAPE_SMALL_TEAMS ? parts(block, kernel->resources.wave_size) : 1;
  if (!(kernel->shape & SHAPE_FLAT))
    return largest_block(kernel);
  return kernel->resources.thread_per_wave ? parts(block, kernel->resources.wave_size) : block;
}

// clang computes a trip count without asking whether the loop runs at all. If an int loop starts
// past its end by `excess`, that gives (2^32 - excess) / step, and for wider indexes even more.
static bool may_be_empty(uint64_t trip_count) {
  enum { LARGEST_STEP = 1 << 7, LARGEST_EXCESS = 1 << 17 };
  if (trip_count >= UINT32_MAX / 2)
    return true;
  return trip_count == 0 ||
         (UINT32_MAX / trip_count <= LARGEST_STEP && UINT32_MAX % trip_count < LARGEST_EXCESS);
}

static uint64_t default_teams(struct kernel *kernel, const struct launch *launch,
                              uint64_t trip_count) {
  uint64_t resident = kernel_resident_teams(kernel, launch->threads[0], launch->dynamic_lds);
  // These start quickly, and also keep the device busy if the loop is as long as it seems.
  if (may_be_empty(trip_count))
    return resident;
  uint64_t chunks = parts(trip_count, chunk_size(kernel, launch->threads[0]));
  struct spread spread = spread_of(kernel, resident);
  if (has_teams_reduction(kernel) &&
      (kernel->shape & (SHAPE_FLAT | SHAPE_LANE_GROUPS)) == SHAPE_FLAT)
    spread.busy_teams = smaller(spread.busy_teams, parts(chunks, LOADS_IN_FLIGHT));
  uint64_t teams =
      larger(smaller(chunks, spread.busy_teams), parts(chunks, spread.chunks_for_team));
  return smaller(teams, spread.most_teams);
}

static uint64_t wanted_teams(struct kernel *kernel, const struct kernel_arguments *arguments,
                             const struct launch *launch) {
  if (arguments->teams[0])
    return arguments->teams[0] > 0 ? (uint64_t)arguments->teams[0] : 1;
  uint32_t count = default_team_count();
  return count ? count : default_teams(kernel, launch, arguments->trip_count);
}

// With fewer iterations than this for each compute unit, whole teams keep more of it busy.
struct kernel *choose_kernel(struct kernel *kernel, const struct kernel_arguments *arguments) {
  enum { FEWEST_ITERATIONS = 8 };
  bool is_open = arguments->teams[0] == 0 && arguments->threads[0] <= 0 &&
                 default_team_count() == 0 && default_teams_thread_limit() == 0;
  struct kernel *other = kernel->small_teams;
  uint64_t fewest = other && other->shape & SHAPE_SMALL_TEAMS ? FEWEST_ITERATIONS : 0;
  return other && is_open && arguments->trip_count >= fewest * properties_of(kernel)->compute_units
             ? other
             : kernel;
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
  bool falls_back =
      arguments->version == ARGUMENTS_OF_CLANG_23 &&
      arguments->flags & (KERNEL_FALLS_BACK_TO_NULL | KERNEL_FALLS_BACK_TO_DEFAULT_MEMORY) &&
      (uint64_t)kernel->resources.lds_bytes + arguments->dynamic_lds > device->lds_per_team;
  if (arguments->dynamic_lds > dynamic_lds && !falls_back)
    dynamic_lds = arguments->dynamic_lds;
  if ((uint64_t)kernel->resources.lds_bytes + dynamic_lds > device->lds_per_team)
    return fail("kernel %s needs %" PRIu32 " bytes of static and %" PRIu32
                " of dynamic LDS, and a team can have %" PRIu32,
                kernel->name, kernel->resources.lds_bytes, dynamic_lds, device->lds_per_team);

  *launch = (struct launch){kernel->handle, {1, 1, 1}, {1, 1, 1}, .dynamic_lds = dynamic_lds};
  if (kernel->environment.exec_mode == 0)
    return take_bare_grid(kernel, arguments, launch);
  launch->threads[0] = choose_block(kernel, arguments);
  // An AMD dispatch counts its lanes in 32 bits.
  uint64_t most_teams = smaller(device->max_teams, UINT32_MAX / launch->threads[0]);
  launch->teams[0] = smaller(wanted_teams(kernel, arguments, launch), most_teams);
  return STATUS_OK;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Works out what ROCr would reserve for the program's kernels. All of it is fixed after discovery.
#include "scratch.h"

#include "call_graph.h"
#include "common/driver.h"
#include "target_id.h"

#include <sys/param.h>

#define MIB (UINT64_C(1) << 20)
// For each die. ROCr sets SINGLE_USE_BYTES of it aside.
#define APERTURE_BYTES (4096 * MIB)
#define SINGLE_USE_BYTES (140 * MIB)

// ROCr counts 32 waves for each compute unit, and as many units in each shader engine.
enum { SCRATCH_ALIGNMENT = 16, WAVES_PER_UNIT = 32, ENGINES_PER_DIE = 8 };

static uint64_t most_per_thread;
static bool any_pays, any_is_too_large;
static enum scratch_keeping keeping;

// A dynamic stack comes on top of the frames that the compiler could count.
uint64_t scratch_for(const struct kernel_resources *resources, uint64_t stack_size) {
  if (!resources->dynamic_stack)
    return resources->scratch_bytes;
  return roundup(resources->scratch_bytes + (stack_size ? stack_size : DEFAULT_STACK_BYTES),
                 SCRATCH_ALIGNMENT);
}

static uint64_t bytes_on_a_die(const char *target, uint32_t units, uint64_t bytes_per_thread) {
  uint64_t waves = roundup(units / target_dies(target), ENGINES_PER_DIE) * WAVES_PER_UNIT;
  return roundup(bytes_per_thread, SCRATCH_ALIGNMENT) * target_wave_size(target) * waves;
}

// A small card may have little memory too, so more than two default stacks are not kept.
static void expect_kernel(const char *target, uint64_t bytes_per_thread) {
  uint64_t on_a_die = bytes_on_a_die(target, target_compute_units(target), bytes_per_thread);
  most_per_thread = MAX(most_per_thread, bytes_per_thread);
  any_pays |= on_a_die * target_dies(target) > SINGLE_USE_BYTES;
  any_is_too_large |= on_a_die > APERTURE_BYTES - SINGLE_USE_BYTES ||
                      bytes_per_thread > UINT64_C(2) * DEFAULT_STACK_BYTES;
}

// An image that cannot be read gets its message when it is loaded.
void amdgpu_expect_image(struct image_bytes image, uint64_t stack_size) {
  struct code_object object = {0};
  if (code_object_open(&object, image) == STATUS_OK && follow_calls(&object) == STATUS_OK)
    for (size_t i = 0; i < object.kernel_count; i++)
      expect_kernel(object.target, scratch_for(&object.kernels[i].resources, stack_size));
  code_object_close(&object);
}

bool scratch_should_be_kept(void) { return any_pays && !any_is_too_large; }
void note_scratch_keeping(enum scratch_keeping how) { keeping = how; }
bool scratch_is_kept(void) { return keeping != SCRATCH_NOT_KEPT; }

bool kept_scratch_fits(const struct device_properties *device) {
  return keeping != SCRATCH_KEPT_BY_DEFAULT ||
         bytes_on_a_die(device->target, device->compute_units, most_per_thread) <=
             APERTURE_BYTES - SINGLE_USE_BYTES;
}

// Four blocks of an eighth each always find room, however they lie.
bool scratch_fits_one_queue_only(const struct device_properties *device,
                                 uint64_t bytes_per_thread) {
  return scratch_is_kept() &&
         bytes_on_a_die(device->target, device->compute_units,
                        MAX(bytes_per_thread, most_per_thread)) > APERTURE_BYTES / 8;
}

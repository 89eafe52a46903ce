// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads and raises the register counts in kernel descriptors, as LLVM's AMDGPUUsage lays them out.
#include "register_budget.h"

#include "target_id.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Each count is in granules, less one.
struct descriptor {
  unsigned char before[44];
  uint32_t first_accumulator : 6,
      rest_of_third : 26; // where vector and accumulation registers share a file
  uint32_t vector_registers : 6, scalar_registers : 4, rest_of_first : 22;
  unsigned char after[12];
};
_Static_assert(sizeof(struct descriptor) == 64, "a kernel descriptor");

enum {
  LARGEST_TEAM = 1024,
  SIMDS_FOR_TEAM = 4,
  SHARED_FILE = 512, // registers of a lane, on the gfx9 chips whose accumulators are in the file
  SHARED_GRANULE = 8,
  ACCUMULATOR_GRANULE = 4,
  ALL_SCALAR_REGISTERS = 13, // on gfx9; later chips always give them all
};

// The vector registers that each thread of such a team can have.
static uint32_t share_of(const struct code_object *object, uint32_t wave_size, uint32_t threads) {
  return target_vector_registers(object->target) / howmany(threads, wave_size * SIMDS_FOR_TEAM);
}

static bool is_gfx9(const char *target) { return strncmp(target, "gfx9", strlen("gfx9")) == 0; }

static bool has_shared_file(const char *target) {
  return is_gfx9(target) && target_vector_registers(target) == SHARED_FILE;
}

uint32_t largest_team_that_fits(const char *chip, const struct kernel_resources *resources) {
  if (!has_shared_file(chip))
    return resources->max_threads;
  uint32_t registers = roundup(MAX(resources->vector_registers, 1), SHARED_GRANULE);
  uint32_t waves = SHARED_FILE / registers * SIMDS_FOR_TEAM;
  return MIN(resources->max_threads, waves * resources->wave_size);
}

// The compiler fits a function whose callers it does not know to the largest team. In a shared file
// it takes that share as vector registers, or half of it as accumulators. False if the kernel's own
// teams leave no room for both.
static bool widen(const struct code_object *object, const struct kernel_metadata *kernel,
                  struct descriptor *descriptor) {
  uint32_t wave_size = kernel->resources.wave_size;
  bool is_shared = has_shared_file(object->target);
  uint32_t granule = is_shared || wave_size == 32 ? 8 : 4;
  uint32_t own = (descriptor->vector_registers + 1) * granule;
  uint32_t needed = share_of(object, wave_size, LARGEST_TEAM);
  if (is_shared) {
    uint32_t own_first = (descriptor->first_accumulator + 1) * ACCUMULATOR_GRANULE;
    uint32_t first = MAX(own_first, needed);
    needed = roundup(first + MAX(own - MIN(own, own_first), needed / 2), granule);
    if (needed > share_of(object, wave_size, MAX(kernel->resources.max_threads, 1)))
      return false;
    descriptor->first_accumulator = first / ACCUMULATOR_GRANULE - 1;
  }
  descriptor->vector_registers = MAX(own, needed) / granule - 1;
  if (is_gfx9(object->target))
    descriptor->scalar_registers = ALL_SCALAR_REGISTERS;
  return true;
}

static enum status widen_in_file(struct code_object *object, const struct kernel_metadata *kernel) {
  char *name;
  if (asprintf(&name, "%s.kd", kernel->name) < 0)
    return out_of_host_memory();
  struct descriptor descriptor;
  enum status status = elf_image_read_global(&object->elf, name, &descriptor, sizeof descriptor);
  if (status == STATUS_OK && widen(object, kernel, &descriptor))
    status = elf_image_write_global(&object->elf, name, &descriptor, sizeof descriptor);
  free(name);
  return status;
}

// A kernel that calls through a pointer has a dynamic stack.
enum status amdgpu_allow_calls_out(void *bytes, size_t size) {
  struct code_object object;
  TRY(code_object_open(&object, (struct image_bytes){bytes, size}));
  enum status status = STATUS_OK;
  for (size_t i = 0; status == STATUS_OK && i < object.kernel_count; i++)
    if (object.kernels[i].resources.dynamic_stack)
      status = widen_in_file(&object, &object.kernels[i]);
  code_object_close(&object);
  return status;
}

bool has_registers_for_any_callee(const struct code_object *object,
                                  const struct kernel_metadata *kernel) {
  if (!kernel->resources.dynamic_stack)
    return true;
  char *name;
  if (asprintf(&name, "%s.kd", kernel->name) < 0)
    return false;
  struct descriptor own = {0};
  bool is_read = elf_image_read_global(&object->elf, name, &own, sizeof own) == STATUS_OK;
  free(name);
  struct descriptor wide = own;
  return is_read && widen(object, kernel, &wide) && wide.vector_registers == own.vector_registers &&
         wide.first_accumulator == own.first_accumulator &&
         wide.scalar_registers == own.scalar_registers;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The resources in use on each unit.
#include "gpu/units.h"

typedef struct {
  uint32_t waves, register_bytes, lds_bytes;
} resources;

static struct {
  resources used[MAX_COMPUTE_UNITS];
  unsigned next;
} gpus[1 + MAX_GPUS];

static unsigned compute_units_per_unit(const agent *gpu) { return gpu->isa.has_wave32 ? 2 : 1; }

static resources needs(const dispatch *launch) {
  uint32_t wave_bytes = launch->vgprs * launch->lanes * (uint32_t)sizeof(uint32_t);
  return (resources){launch->waves_per_group, launch->waves_per_group * wave_bytes,
                     launch->packet.group_segment_size};
}

static bool add_if_room(const agent *gpu, resources *used, resources wanted) {
  const chip_design *design = gpu->chip->design;
  unsigned scale = compute_units_per_unit(gpu);
  resources sum = {used->waves + wanted.waves, used->register_bytes + wanted.register_bytes,
                   used->lds_bytes + wanted.lds_bytes};
  if (sum.waves > scale * design->waves || sum.lds_bytes > scale * design->lds_kib << 10 ||
      sum.register_bytes > scale * design->register_kib << 10)
    return false;
  *used = sum;
  return true;
}

bool units_can_ever_hold(const dispatch *launch, refusal *refusal) {
  return add_if_room(launch->gpu, &(resources){0}, needs(launch)) ||
         refuse(refusal, HSA_STATUS_ERROR_INVALID_ISA,
                "%u waves of %u VGPRs do not fit a compute unit", launch->waves_per_group,
                launch->vgprs);
}

bool units_claim(const dispatch *launch, unsigned *unit) {
  const agent *gpu = launch->gpu;
  unsigned count = howmany(gpu->compute_units, compute_units_per_unit(gpu));
  unsigned *next = &gpus[gpu->node].next;
  for (unsigned tried = 0; tried < count; tried++) {
    *unit = *next;
    *next = (*next + 1) % count;
    if (add_if_room(gpu, &gpus[gpu->node].used[*unit], needs(launch)))
      return true;
  }
  return false;
}

void units_release(const dispatch *launch, unsigned unit) {
  resources *used = &gpus[launch->gpu->node].used[unit];
  resources freed = needs(launch);
  used->waves -= freed.waves;
  used->register_bytes -= freed.register_bytes;
  used->lds_bytes -= freed.lds_bytes;
}

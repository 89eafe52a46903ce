// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A workgroup's memory, and the registers with which its waves start (AMDGPUUsage, "Initial Kernel
// Execution State"). All else holds junk.
#include "gpu/workgroup_start.h"

#include "gpu/access.h"
#include "gpu/inspector.h"
#include "gpu/queue.h"
#include "gpu/units.h"
#include "memory/junk.h"

#include <pthread.h>
#include <sys/mman.h>

// Deeper scratch keeps what an earlier workgroup left there, as all of it does on the hardware.
enum { JUNK_SCRATCH_BYTES_PER_LANE = 256 };
enum { SPARE_BLOCKS = 64, PART_ALIGNMENT = 256, PRELOAD_PROLOGUE_BYTES = 256 };

// Bits of COMPUTE_PGM_RSRC1 and 2.
enum { RSRC1_DX10_CLAMP = 1 << 21, RSRC1_IEEE = 1 << 23 };
enum { RSRC2_SCRATCH = 1 << 0, RSRC2_GROUP_ID_X = 1 << 7, RSRC2_GROUP_INFO = 1 << 10 };

static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static workgroup *spares[SPARE_BLOCKS]; // guarded by spare_lock
static unsigned spare_count;            // likewise

static workgroup *take_block(size_t bytes, size_t waves) {
  pthread_mutex_lock(&spare_lock);
  workgroup *block = spare_count ? spares[--spare_count] : NULL;
  pthread_mutex_unlock(&spare_lock);
  if (block && block->block_bytes >= bytes)
    return block;
  if (block)
    munmap(block, block->block_bytes);
  block = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED)
    return NULL;
  if (!junk_map(block, bytes, 2 * waves)) {
    munmap(block, bytes);
    return NULL;
  }
  block->block_bytes = bytes;
  return block;
}

void workgroup_destroy(workgroup *group) {
  if (inspector)
    inspector->end_group(group);
  pthread_mutex_lock(&spare_lock);
  bool kept = spare_count < SPARE_BLOCKS;
  if (kept)
    spares[spare_count++] = group;
  pthread_mutex_unlock(&spare_lock);
  if (!kept)
    munmap(group, group->block_bytes);
}

static uint32_t *put_pair(uint32_t *sgpr, uint64_t value) {
  sgpr[0] = (uint32_t)value;
  sgpr[1] = (uint32_t)(value >> 32);
  return sgpr + 2;
}

// As ROCr fills it: swizzled by lane, with the four components in order.
static uint32_t *put_scratch_buffer(uint32_t *sgpr, const dispatch *launch, uint64_t base) {
  const uint32_t swizzle = 1U << 31;
  const uint32_t components = 0xfac;
  const uint32_t add_lane = 1 << 23;
  uint32_t index_stride = (launch->lanes == 64 ? 3 : 2) << 21;
  sgpr = put_pair(sgpr, base | (uint64_t)swizzle << 32);
  *sgpr++ = UINT32_MAX;
  *sgpr++ = components | index_stride | add_lane;
  return sgpr;
}

static void put_user_sgprs(uint32_t *sgpr, const dispatch *launch, uint64_t scratch_base) {
  unsigned wanted = launch->descriptor.properties;
  if (wanted & KERNEL_SCRATCH_BUFFER)
    sgpr = put_scratch_buffer(sgpr, launch, scratch_base);
  if (wanted & KERNEL_DISPATCH_POINTER)
    sgpr = put_pair(sgpr, launch->packet_address);
  if (wanted & KERNEL_QUEUE_POINTER)
    sgpr = put_pair(sgpr, launch->queue_address);
  if (wanted & KERNEL_KERNARG_POINTER)
    sgpr = put_pair(sgpr, as_address(launch->packet.kernarg_address));
  if (wanted & KERNEL_DISPATCH_ID)
    sgpr = put_pair(sgpr, launch->packet_id);
  if (wanted & KERNEL_FLAT_SCRATCH)
    sgpr = put_pair(sgpr, scratch_base);
  if (wanted & KERNEL_SCRATCH_SIZE)
    *sgpr++ = launch->scratch_bytes_per_lane;
  for (unsigned i = 0; i < launch->preload_count; i++)
    *sgpr++ = launch->preloaded_kernargs[i];
}

static void put_system_sgprs(const workgroup *group, isa_wave *wave, unsigned index,
                             uint64_t scratch_base) {
  const isa_chip *chip = &group->launch->gpu->isa;
  uint32_t rsrc2 = group->launch->descriptor.rsrc2;
  uint32_t *sgpr = wave->sgpr + bit_field(rsrc2, 1, 5);
  if (chip->architected_sgprs) {
    wave->sgpr[ISA_TTMP0 + 7] = group->id[2] << 16 | (group->id[1] & 0xffff);
    wave->sgpr[ISA_TTMP0 + 8] = index << 25;
    wave->sgpr[ISA_TTMP0 + 9] = group->id[0];
  } else {
    for (unsigned i = 0; i < 3; i++)
      if (rsrc2 & RSRC2_GROUP_ID_X << i)
        *sgpr++ = group->id[i];
  }
  if (rsrc2 & RSRC2_GROUP_INFO)
    *sgpr++ = (uint32_t)!index << 31 | group->wave_count;
  if (chip->architected_scratch)
    put_pair(wave->sgpr + ISA_FLAT_SCRATCH, as_address(wave->scratch));
  else if (rsrc2 & RSRC2_SCRATCH)
    *sgpr = (uint32_t)(as_address(wave->scratch) - scratch_base);
  put_pair(wave->sgpr + ISA_SHARED_BASE, (uint64_t)LDS_APERTURE << 32);
  put_pair(wave->sgpr + ISA_PRIVATE_BASE, (uint64_t)SCRATCH_APERTURE << 32);
}

static void put_thread_ids(const workgroup *group, isa_wave *wave, unsigned index) {
  const uint32_t *size = group->size;
  unsigned first = index * wave->lane_count;
  unsigned active = MIN(wave->lane_count, size[0] * size[1] * size[2] - first);
  put_pair(wave->sgpr + ISA_EXEC, UINT64_MAX >> (64 - active));
  unsigned dimensions = MIN(bit_field(group->launch->descriptor.rsrc2, 11, 2) + 1, 3);
  bool packed = group->launch->gpu->isa.packed_thread_ids;
  uint32_t id[3] = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
  for (unsigned lane = 0; lane < active; lane++) {
    wave->vgpr[0][lane] = id[0];
    for (unsigned i = 1; i < dimensions; i++)
      if (packed)
        wave->vgpr[0][lane] |= id[i] << 10 * i;
      else
        wave->vgpr[i][lane] = id[i];
    for (unsigned i = 0; i < 3 && ++id[i] == size[i]; i++)
      id[i] = 0;
  }
}

static unsigned register_count(const dispatch *launch) {
  const isa_chip *chip = &launch->gpu->isa;
  return chip->has_agprs && !chip->unified_agprs ? 2 * launch->vgprs : launch->vgprs;
}

static void give_registers(const dispatch *launch, isa_wave *wave, isa_vgpr *registers) {
  unsigned count = register_count(launch);
  junk_fill(registers, count * sizeof *registers);
  junk_fill(wave->sgpr, (ISA_M0 + 1) * sizeof *wave->sgpr);
  wave->vgpr = registers;
  wave->vgpr_count = launch->vgprs;
  if (launch->gpu->isa.unified_agprs)
    wave->vgpr_count = MIN(count, (bit_field(launch->descriptor.rsrc3, 0, 6) + 1) * 4);
  wave->agpr = registers + wave->vgpr_count;
  wave->agpr_count = count - wave->vgpr_count;
}

static uint32_t initial_mode(const dispatch *launch) {
  uint32_t rsrc1 = launch->descriptor.rsrc1;
  uint32_t mode = bit_field(rsrc1, 12, 8);
  if (launch->gpu->isa.generation >= ISA_GFX12)
    return mode;
  return mode | (rsrc1 & RSRC1_DX10_CLAMP ? ISA_MODE_DX10_CLAMP : 0) |
         (rsrc1 & RSRC1_IEEE ? ISA_MODE_IEEE : 0);
}

// Hardware ids are sparse: no shader engine has all sixteen of its units.
static void place_wave(const workgroup *group, isa_wave *wave, unsigned index) {
  const agent *gpu = group->launch->gpu;
  unsigned on_die = group->unit / gpu->chip->design->dies;
  wave->place.xcc = (uint8_t)die_of_unit(gpu, group->unit);
  wave->place.engine = (uint8_t)(on_die / UNITS_PER_ENGINE);
  wave->place.compute_unit = (uint8_t)(on_die % UNITS_PER_ENGINE);
  wave->place.simd = (uint8_t)(index % 4);
  wave->place.slot = (uint8_t)(index / 4);
}

static void locate(workgroup *group) {
  const dispatch *launch = group->launch;
  uint64_t rest = group->number;
  for (unsigned i = 0; i < 3; i++) {
    group->id[i] = (uint32_t)(rest % launch->groups[i]);
    rest /= launch->groups[i];
    uint32_t left = launch->grid_size[i] - group->id[i] * launch->group_size[i];
    group->size[i] = MIN(launch->group_size[i], left);
  }
  group->wave_count = howmany(group->size[0] * group->size[1] * group->size[2], launch->lanes);
  group->waves_live = group->wave_count;
}

workgroup *workgroup_create(dispatch *launch, uint64_t number, unsigned unit) {
  size_t waves = launch->waves_per_group;
  size_t wave_scratch = (size_t)launch->scratch_bytes_per_lane * launch->lanes;
  size_t lds_at = roundup(sizeof(workgroup) + waves * sizeof(wave), PART_ALIGNMENT);
  size_t registers_at = roundup(lds_at + launch->packet.group_segment_size, PART_ALIGNMENT);
  size_t scratch_at = registers_at + waves * register_count(launch) * sizeof(isa_vgpr);
  workgroup *group = take_block(roundup(scratch_at + waves * wave_scratch, PAGE_BYTES), waves);
  if (!group)
    return NULL;
  size_t block_bytes = group->block_bytes;
  *group = (workgroup){launch, number, .unit = unit, .block_bytes = block_bytes};
  locate(group);
  uint8_t *block = (uint8_t *)group;
  junk_fill(block + lds_at, launch->packet.group_segment_size);
  uint64_t entry = launch->kernel->address + (uint64_t)launch->descriptor.entry_offset +
                   (launch->preload_count ? PRELOAD_PROLOGUE_BYTES : 0);
  for (unsigned i = 0; i < group->wave_count; i++) {
    group->waves[i].state = WAVE_RUNNING;
    isa_wave *wave = &group->waves[i].isa;
    *wave = (isa_wave){.pc = entry,
                       .mode = initial_mode(launch),
                       .lane_count = launch->lanes,
                       .lds = block + lds_at,
                       // An atomic on the last byte is widened to its dword.
                       .lds_bytes = roundup(launch->packet.group_segment_size, 4),
                       .scratch = block + scratch_at + i * wave_scratch,
                       .scratch_bytes_per_lane = launch->scratch_bytes_per_lane,
                       .code = launch->kernel->object->code,
                       .system = access_system(),
                       .context = group};
    junk_fill(wave->scratch,
              MIN(wave_scratch, (size_t)JUNK_SCRATCH_BYTES_PER_LANE * launch->lanes));
    give_registers(launch, wave,
                   (isa_vgpr *)(block + registers_at) + (size_t)i * register_count(launch));
    put_user_sgprs(wave->sgpr, launch, as_address(block + scratch_at));
    put_system_sgprs(group, wave, i, as_address(block + scratch_at));
    put_thread_ids(group, wave, i);
    place_wave(group, wave, i);
  }
  if (inspector)
    inspector->start_group(group);
  return group;
}

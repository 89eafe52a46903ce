// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A store passes three stages, and a load sees the oldest value that the memory model allows.
//
//   in flight   in its unit's L1, until a wave of the unit waits for its vector memory operations
//   in L2       of its die, until that L2 is written back
//   in memory
//
// An L1 keeps a line until it is invalidated. It may also have fetched any line at any time since
// then, so a miss gives what the line held before its first change, if that came later.
#include "gpu/stale_cache.h"

#include "gpu/units.h"

#include <stdlib.h>

enum { LINE_BYTES = 64, MAX_ACCESS_BYTES = 64, MAX_DIES = 8 };
// When the lines run out, every cache is written back and emptied, as eviction might.
enum { MAX_LINES = 1 << 19, LINES_PER_ACCESS = 16, BUCKET_BITS = 17 };
enum { SLICES_PER_L1_DRAIN = 256, SLICES_PER_L2_DRAIN = 1 << 16 };
enum { GFX12_DEVICE_SCOPE = 2 };

typedef struct line {
  const struct cache *cache;
  uint8_t *memory;
  uint64_t filled_at;
  uint64_t dirty; // a bit for each byte
  unsigned die;   // of an old value: whose L2 it was seen through
  bool device_memory;
  struct line *next_in_bucket, *next_dirty;
  uint8_t data[LINE_BYTES];
} line;

typedef struct cache {
  uint64_t invalidated_at;
  line *dirty_lines; // newest first; may hold lines that have become clean
} cache;

typedef struct {
  const agent *gpu;
  uint64_t acquired_at; // by a packet, for every unit
  cache vector[MAX_COMPUTE_UNITS], scalar[MAX_COMPUTE_UNITS], l2[MAX_DIES];
  cache old_values;
  const isa_wave *last_wave[MAX_COMPUTE_UNITS];
} gpu_caches;

static gpu_caches *gpus[1 + MAX_GPUS];
static line *lines;
static size_t line_count;
static line *buckets[1 << BUCKET_BITS];
static uint64_t now; // counts fills and invalidations
static line list_end;

static gpu_caches *caches_of(const agent *gpu) {
  if (!lines)
    lines = allocate(3 * sizeof(line) * MAX_LINES); // landing a line may add two more
  if (!gpus[gpu->node]) {
    gpus[gpu->node] = allocate(sizeof(gpu_caches));
    gpus[gpu->node]->gpu = gpu;
  }
  return gpus[gpu->node];
}

static line **bucket_of(const cache *cache, const uint8_t *memory) {
  uint64_t key = as_address(memory) / LINE_BYTES + (as_address(cache) << 20);
  return &buckets[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static line *find_line(const cache *cache, const uint8_t *memory) {
  line *each = *bucket_of(cache, memory);
  while (each && (each->cache != cache || each->memory != memory))
    each = each->next_in_bucket;
  return each;
}

static line *get_line(const cache *cache, uint8_t *memory) {
  line *found = find_line(cache, memory);
  if (found)
    return found;
  line **bucket = bucket_of(cache, memory);
  lines[line_count] = (line){cache, memory, .next_in_bucket = *bucket};
  *bucket = &lines[line_count++];
  return *bucket;
}

static void copy_bytes(uint8_t *to, const uint8_t *from, uint64_t mask) {
  for (; mask; mask &= mask - 1)
    to[__builtin_ctzll(mask)] = from[__builtin_ctzll(mask)];
}

static void make_dirty(cache *cache, line *line, uint64_t mask) {
  line->dirty |= mask;
  if (!line->next_dirty) {
    line->next_dirty = cache->dirty_lines ? cache->dirty_lines : &list_end;
    cache->dirty_lines = line;
  }
}

static line *take_dirty_line(cache *cache) {
  line *newest = cache->dirty_lines;
  if (newest) {
    cache->dirty_lines = newest->next_dirty == &list_end ? NULL : newest->next_dirty;
    newest->next_dirty = NULL;
  }
  return newest;
}

static void overlay_l2(const gpu_caches *caches, unsigned die, const uint8_t *memory,
                       uint8_t *data) {
  const line *held = find_line(&caches->l2[die], memory);
  if (held)
    copy_bytes(data, held->data, held->dirty);
}

// A line of the host's own memory may reach past the object that a wave asked for.
__attribute__((no_sanitize_address)) static void read_l2(const gpu_caches *caches, unsigned die,
                                                         const uint8_t *memory, uint8_t *data) {
  memcpy(data, memory, LINE_BYTES);
  overlay_l2(caches, die, memory, data);
}

static void write_back_line(line *held) {
  if (held) {
    copy_bytes(held->memory, held->data, held->dirty);
    held->dirty = 0;
  }
}

static bool write_back_l2(cache *l2) {
  bool any = l2->dirty_lines;
  while (l2->dirty_lines)
    write_back_line(take_dirty_line(l2));
  return any;
}

static void keep_old_value(gpu_caches *caches, unsigned die, uint8_t *memory) {
  line *old = get_line(&caches->old_values, memory);
  if (old->filled_at > caches->acquired_at)
    return;
  read_l2(caches, die, memory, old->data);
  old->filled_at = ++now;
  old->die = die;
}

// Takes what is in flight from an L1 line to the L2. Only CDNA 2 and later leave it there.
static void land(gpu_caches *caches, unsigned unit, line *held) {
  if (!held || !held->dirty)
    return;
  unsigned die = die_of_unit(caches->gpu, unit);
  keep_old_value(caches, die, held->memory);
  cache_family family = caches->gpu->chip->design->caches;
  if (held->device_memory && (family == CACHES_GFX90A || family == CACHES_GFX942)) {
    line *below = get_line(&caches->l2[die], held->memory);
    copy_bytes(below->data, held->data, held->dirty);
    make_dirty(&caches->l2[die], below, held->dirty);
    held->dirty = 0;
  } else {
    write_back_line(held);
  }
}

static bool land_all(gpu_caches *caches, unsigned unit) {
  bool any = caches->vector[unit].dirty_lines;
  while (caches->vector[unit].dirty_lines)
    land(caches, unit, take_dirty_line(&caches->vector[unit]));
  return any;
}

static bool land_every_unit(gpu_caches *caches) {
  bool any = false;
  for (unsigned unit = 0; unit < caches->gpu->compute_units; unit++)
    any |= land_all(caches, unit);
  return any;
}

static bool write_back_every_l2(gpu_caches *caches) {
  bool any = false;
  for (unsigned die = 0; die < MAX_DIES; die++)
    any |= write_back_l2(&caches->l2[die]);
  return any;
}

bool stale_cache_drain(void) {
  bool any = false;
  for (unsigned node = 0; node < machine.agent_count; node++)
    if (gpus[node]) {
      any |= land_every_unit(gpus[node]);
      any |= write_back_every_l2(gpus[node]);
    }
  return any;
}

// The scalar cache is given no old values: it serves only memory that the compiler takes to be
// constant, and is no part of the memory model.
static line *fetch(gpu_caches *caches, unsigned unit, bool scalar, uint8_t *memory) {
  const cache *l1 = scalar ? &caches->scalar[unit] : &caches->vector[unit];
  uint64_t emptied_at = MAX(l1->invalidated_at, caches->acquired_at);
  line *held = get_line(l1, memory);
  if (held->filled_at > emptied_at)
    return held;
  unsigned die = die_of_unit(caches->gpu, unit);
  const line *old = scalar ? NULL : find_line(&caches->old_values, memory);
  if (old && old->filled_at > emptied_at) {
    memcpy(held->data, old->data, LINE_BYTES);
    if (old->die != die)
      overlay_l2(caches, die, memory, held->data);
  } else {
    read_l2(caches, die, memory, held->data);
  }
  held->filled_at = ++now;
  return held;
}

// Whether the bits ask for coherence among all of a GPU's units, or more.
static bool spans_gpu(const agent *gpu, unsigned cache_bits) {
  switch (gpu->chip->design->caches) {
  case CACHES_GFX942:
    return cache_bits & ISA_SC1;
  case CACHES_GFX12:
    return (cache_bits >> ISA_SCOPE_SHIFT & 3) >= GFX12_DEVICE_SCOPE;
  default:
    return cache_bits & ISA_GLC;
  }
}

// The part of one lane's access that falls in one line.
typedef struct {
  uint8_t *memory; // the line's
  unsigned offset, bytes;
  uint64_t mask;
} piece;

static piece piece_at(uint8_t *storage, unsigned bytes_left) {
  unsigned offset = as_address(storage) % LINE_BYTES;
  unsigned bytes = MIN(bytes_left, LINE_BYTES - offset);
  return (piece){storage - offset, offset, bytes, UINT64_MAX >> (LINE_BYTES - bytes) << offset};
}

// What a wave has seen past its L1, it must not later see older.
static line *refresh(gpu_caches *caches, unsigned unit, bool scalar, piece part) {
  line *held = fetch(caches, unit, scalar, part.memory);
  land(caches, unit, held);
  uint8_t fresh[LINE_BYTES];
  read_l2(caches, die_of_unit(caches->gpu, unit), part.memory, fresh);
  copy_bytes(held->data, fresh, part.mask);
  return held;
}

static void push_to_memory(gpu_caches *caches, unsigned unit, uint8_t *memory) {
  land(caches, unit, find_line(&caches->vector[unit], memory));
  write_back_line(find_line(&caches->l2[die_of_unit(caches->gpu, unit)], memory));
}

static void load(gpu_caches *caches, unsigned unit, const isa_access *access, uint8_t *storage,
                 uint8_t *value) {
  bool bypass = access->scalar && caches->gpu->isa.generation < ISA_GFX12
                    ? access->cache_bits & ISA_GLC
                    : spans_gpu(caches->gpu, access->cache_bits);
  for (unsigned done = 0; done < access->bytes;) {
    piece part = piece_at(storage + done, access->bytes - done);
    const line *held = bypass ? refresh(caches, unit, access->scalar, part)
                              : fetch(caches, unit, access->scalar, part.memory);
    memcpy(value + done, held->data + part.offset, part.bytes);
    done += part.bytes;
  }
}

static bool store(gpu_caches *caches, unsigned unit, const isa_access *access, uint8_t *storage,
                  const uint8_t *value, bool device_memory) {
  bool changed = false;
  for (unsigned done = 0; done < access->bytes;) {
    piece part = piece_at(storage + done, access->bytes - done);
    line *held = fetch(caches, unit, false, part.memory);
    changed |= memcmp(held->data + part.offset, value + done, part.bytes) != 0;
    memcpy(held->data + part.offset, value + done, part.bytes);
    held->device_memory = device_memory;
    make_dirty(&caches->vector[unit], held, part.mask);
    if (spans_gpu(caches->gpu, access->cache_bits))
      push_to_memory(caches, unit, part.memory);
    done += part.bytes;
  }
  return changed;
}

// Atomics are aligned, so one line holds each.
static bool modify(gpu_caches *caches, unsigned unit, const isa_access *access, unsigned lane,
                   uint8_t *storage) {
  piece part = piece_at(storage, access->bytes);
  push_to_memory(caches, unit, part.memory);
  keep_old_value(caches, die_of_unit(caches->gpu, unit), part.memory);
  uint8_t before[MAX_ACCESS_BYTES];
  memcpy(before, storage, access->bytes);
  isa_access_perform_lane(access, lane, storage);
  refresh(caches, unit, false, part);
  return memcmp(before, storage, access->bytes) != 0;
}

// A unit keeps its waves' accesses in order, so that one wave's release covers what it has seen of
// the others. Only a wave's own stores can be overtaken.
void stale_cache_begin_access(const agent *gpu, unsigned unit, const isa_wave *wave) {
  gpu_caches *caches = caches_of(gpu);
  if (caches->last_wave[unit] != wave)
    land_all(caches, unit);
  caches->last_wave[unit] = wave;
}

bool stale_cache_access(const agent *gpu, unsigned unit, const isa_access *access, unsigned lane,
                        uint8_t *storage, bool device_memory) {
  gpu_caches *caches = caches_of(gpu);
  if (line_count + LINES_PER_ACCESS > MAX_LINES) {
    stale_cache_drain();
    memset((void *)buckets, 0, sizeof buckets);
    line_count = 0;
  }
  if (access->kind == ISA_ATOMIC)
    return modify(caches, unit, access, lane, storage);
  _Alignas(MAX_ACCESS_BYTES) uint8_t value[MAX_ACCESS_BYTES];
  if (access->kind == ISA_LOAD)
    load(caches, unit, access, storage, value);
  isa_access_perform_lane(access, lane, value);
  return access->kind == ISA_STORE && store(caches, unit, access, storage, value, device_memory);
}

void stale_cache_operate(const agent *gpu, unsigned unit, isa_cache_operation operation,
                         unsigned cache_bits) {
  gpu_caches *caches = caches_of(gpu);
  if (operation == ISA_INVALIDATE_SCALAR) {
    caches->scalar[unit].invalidated_at = ++now;
    return;
  }
  land_all(caches, unit);
  // On gfx942 even the workgroup's scope, sc0, empties the L1.
  bool wide_enough = spans_gpu(gpu, cache_bits) ||
                     (gpu->chip->design->caches == CACHES_GFX942 && (cache_bits & ISA_GLC));
  if (operation == ISA_INVALIDATE_L1 || (operation == ISA_INVALIDATE_SCOPE && wide_enough))
    caches->vector[unit].invalidated_at = ++now;
  if (operation == ISA_WRITE_BACK_L2)
    write_back_l2(&caches->l2[die_of_unit(gpu, unit)]);
}

// Either scope empties the L1 and scalar caches. Writes from outside keep an L2 up to date.
void stale_cache_acquire(const agent *gpu, hsa_fence_scope_t scope) {
  if (scope == HSA_FENCE_SCOPE_NONE)
    return;
  gpu_caches *caches = caches_of(gpu);
  land_every_unit(caches);
  caches->acquired_at = ++now;
}

void stale_cache_release(const agent *gpu, hsa_fence_scope_t scope) {
  gpu_caches *caches = caches_of(gpu);
  land_every_unit(caches);
  if (scope == HSA_FENCE_SCOPE_SYSTEM ||
      (scope == HSA_FENCE_SCOPE_AGENT && gpu->chip->design->dies > 1))
    write_back_every_l2(caches);
}

// The newest store lands first: the order that does most harm.
void stale_cache_end_slice(const agent *gpu, unsigned unit) {
  static uint64_t slices;
  gpu_caches *caches = caches_of(gpu);
  land(caches, unit, take_dirty_line(&caches->vector[unit]));
  if (++slices % SLICES_PER_L1_DRAIN == 0)
    land_every_unit(caches);
  if (slices % SLICES_PER_L2_DRAIN == 0)
    stale_cache_drain();
}

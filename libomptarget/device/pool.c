// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory pool. Each allocation from the driver is a slab of equal blocks, or of one large
// block. The records live in host memory, since the host cannot touch the blocks themselves.
#include "device/pool.h"

#include "support/array.h"
#include "support/device_ranges.h"
#include "support/settings.h"

#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define GAP 64                // at least this many unused bytes follow a block
#define FIRST_SLAB (64 * KIB) // each further slab of a class doubles this
#define SLAB_DOUBLINGS 6
#define LARGEST_ROUNDING (2 * MIB) // the drivers' page; a huge block wastes no more
#define DEVICE_IDLE_LIMIT (2048 * MIB)
#define HOST_IDLE_LIMIT (256 * MIB)
#define LARGEST_BLOCK (SIZE_MAX / 4)

// Each doubling of size has 2^STEP_BITS classes.
enum { STEP_BITS = 2, CLASS_COUNT = 64 << STEP_BITS };

#define NO_BLOCK UINT32_MAX

struct block {
  size_t size;
  uint32_t next_free;
  bool live;
};

struct range {
  char *start;
  size_t size;
};

struct slab {
  struct range range; // first, so that a range serves as the key of a search
  size_t block_size;
  bool pooled; // else it goes back to the driver with its block
  uint32_t live_count;
  // Blocks are used again oldest first, so that a stale pointer stays detectable for longest.
  uint32_t first_free, last_free;
  LIST_ENTRY(slab) open;  // while a block is free
  TAILQ_ENTRY(slab) idle; // while every block is
  struct block blocks[];
};

TAILQ_HEAD(slab_queue, slab);

struct size_class {
  LIST_HEAD(, slab) open;
  size_t slab_count;
};

struct pool {
  const struct plugin *plugin;
  struct plugin_device *device;
  enum memory_kind kind;
  uint64_t threshold; // larger blocks are not pooled
  size_t idle_limit;

  // Guards what follows and every slab. It is never held while the driver allocates or releases,
  // which may wait for running kernels.
  pthread_mutex_t lock;
  void *slabs;            // a tsearch tree, by address
  struct slab_queue idle; // oldest first
  size_t idle_size;
  struct size_class classes[CLASS_COUNT];
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static int step_shift(size_t size) { return 63 - __builtin_clzll(size - 1) - STEP_BITS; }

static size_t block_size_for(size_t size) {
  size_t padded = round_up(size + GAP, POOL_ALIGNMENT);
  return round_up(padded, smaller((size_t)1 << step_shift(padded), LARGEST_ROUNDING));
}

static struct size_class *class_of(struct pool *pool, size_t block_size) {
  int shift = step_shift(block_size);
  return &pool->classes[((size_t)shift << STEP_BITS) + ((block_size - 1) >> shift)];
}

// Ranges that overlap are equal.
static int compare_ranges(const void *left, const void *right) {
  const struct range *a = left, *b = right;
  if ((uintptr_t)a->start < (uintptr_t)b->start)
    return (uintptr_t)b->start - (uintptr_t)a->start < a->size ? 0 : -1;
  return (uintptr_t)a->start - (uintptr_t)b->start < b->size ? 0 : 1;
}

static void mark(const struct pool *pool, void *address, size_t size, bool in_use) {
  if (pool->plugin->mark_in_use && size > 0)
    pool->plugin->mark_in_use(address, size, in_use);
}

static enum status back_slab(struct pool *pool, struct slab *slab, size_t block_size,
                             size_t block_count) {
  void *start;
  TRY(pool->plugin->allocate(pool->device, pool->kind, block_size * block_count, &start));
  slab->range = (struct range){start, block_size * block_count};
  slab->block_size = block_size;
  slab->last_free = (uint32_t)block_count - 1;
  for (uint32_t i = 0; i < block_count; i++)
    slab->blocks[i].next_free = i < slab->last_free ? i + 1 : NO_BLOCK;
  mark(pool, start, slab->range.size, false);
  if (pool->kind == MEMORY_DEVICE)
    device_range_add(start, slab->range.size);
  return STATUS_OK;
}

// A driver that refuses has lost the device, which the next use of it reports.
static void destroy_slab(struct pool *pool, struct slab *slab) {
  if (pool->kind == MEMORY_DEVICE)
    device_range_remove(slab->range.start);
  (void)pool->plugin->release(pool->device, pool->kind, slab->range.start);
  free(slab);
}

static void enter_idle(struct pool *pool, struct slab *slab) {
  TAILQ_INSERT_TAIL(&pool->idle, slab, idle);
  pool->idle_size += slab->range.size;
}

static void leave_idle(struct pool *pool, struct slab *slab) {
  TAILQ_REMOVE(&pool->idle, slab, idle);
  pool->idle_size -= slab->range.size;
}

// Takes a slab that has no live block and is not on the idle list out of the pool.
static void retire_slab(struct pool *pool, struct slab *slab, struct slab_queue *retired) {
  assert(slab->live_count == 0);
  LIST_REMOVE(slab, open);
  class_of(pool, slab->block_size)->slab_count--;
  tdelete(slab, &pool->slabs, compare_ranges);
  TAILQ_INSERT_TAIL(retired, slab, idle);
}

static void retire_idle_beyond(struct pool *pool, size_t limit, struct slab_queue *retired) {
  while (pool->idle_size > limit) {
    struct slab *oldest = TAILQ_FIRST(&pool->idle);
    leave_idle(pool, oldest);
    retire_slab(pool, oldest, retired);
  }
}

static void destroy_slabs(struct pool *pool, struct slab_queue *retired) {
  for (struct slab *slab = TAILQ_FIRST(retired), *next; slab; slab = next) {
    next = TAILQ_NEXT(slab, idle);
    destroy_slab(pool, slab);
  }
}

static void *take_block(struct pool *pool, struct slab *slab, size_t size) {
  uint32_t index = slab->first_free;
  assert(index != NO_BLOCK && !slab->blocks[index].live && size + GAP <= slab->block_size);
  slab->first_free = slab->blocks[index].next_free;
  if (slab->first_free == NO_BLOCK)
    LIST_REMOVE(slab, open);
  slab->blocks[index] = (struct block){.size = size, .live = true};
  slab->live_count++;
  char *address = slab->range.start + index * slab->block_size;
  mark(pool, address, size, true);
  return address;
}

static void return_block(struct pool *pool, struct slab *slab, struct block *block) {
  uint32_t index = (uint32_t)(block - slab->blocks);
  mark(pool, slab->range.start + index * slab->block_size, block->size, false);
  *block = (struct block){.next_free = NO_BLOCK};
  if (slab->first_free == NO_BLOCK) {
    slab->first_free = index;
    LIST_INSERT_HEAD(&class_of(pool, slab->block_size)->open, slab, open);
  } else {
    slab->blocks[slab->last_free].next_free = index;
  }
  slab->last_free = index;
  slab->live_count--;
}

static struct block *find_live_block(struct pool *pool, const void *address, struct slab **slab) {
  struct range key = {(char *)address, 1};
  struct slab **node = (struct slab **)tfind(&key, &pool->slabs, compare_ranges);
  if (!node)
    return NULL;
  *slab = *node;
  size_t offset = (size_t)(key.start - (*slab)->range.start);
  struct block *block = &(*slab)->blocks[offset / (*slab)->block_size];
  return offset % (*slab)->block_size == 0 && block->live ? block : NULL;
}

// Only the classes of huge blocks hold slabs of different block sizes, and few of those are open.
static void *take_pooled_block(struct pool *pool, size_t size, size_t block_size) {
  struct slab *slab;
  LIST_FOREACH(slab, &class_of(pool, block_size)->open, open) {
    if (slab->block_size < block_size)
      continue;
    if (slab->live_count == 0)
      leave_idle(pool, slab);
    return take_block(pool, slab, size);
  }
  return NULL;
}

static enum status allocate_in_new_slab(struct pool *pool, size_t size, size_t slab_size,
                                        void **address) {
  size_t block_size = block_size_for(size);
  size_t block_count = slab_size > block_size ? slab_size / block_size : 1;
  struct slab *slab = calloc(1, sizeof *slab + block_count * sizeof *slab->blocks);
  if (!slab)
    return out_of_host_memory();
  enum status status = back_slab(pool, slab, block_size, block_count);
  if (status != STATUS_OK) {
    free(slab);
    return status;
  }
  slab->pooled = size <= pool->threshold;

  pthread_mutex_lock(&pool->lock);
  bool entered = tsearch(slab, &pool->slabs, compare_ranges) != NULL;
  if (entered) {
    struct size_class *class = class_of(pool, block_size);
    class->slab_count++;
    LIST_INSERT_HEAD(&class->open, slab, open);
    *address = take_block(pool, slab, size);
  }
  pthread_mutex_unlock(&pool->lock);
  if (entered)
    return STATUS_OK;
  destroy_slab(pool, slab);
  return out_of_host_memory();
}

enum status pool_create(const struct plugin *plugin, struct plugin_device *device,
                        enum memory_kind kind, uint64_t device_memory, struct pool **result) {
  struct pool *pool = calloc(1, sizeof *pool);
  if (!pool)
    return out_of_host_memory();
  bool on_device = kind == MEMORY_DEVICE || kind == MEMORY_MANAGED;
  pool->plugin = plugin;
  pool->device = device;
  pool->kind = kind;
  pool->threshold = on_device ? settings()->pool_threshold : UINT64_MAX;
  pool->idle_limit = on_device ? smaller(device_memory / 16, DEVICE_IDLE_LIMIT) : HOST_IDLE_LIMIT;
  pthread_mutex_init(&pool->lock, NULL);
  TAILQ_INIT(&pool->idle);
  *result = pool;
  return STATUS_OK;
}

void pool_destroy(struct pool *pool) {
  while (pool->slabs) {
    struct slab *slab = *(struct slab **)pool->slabs; // a node starts with its key
    tdelete(slab, &pool->slabs, compare_ranges);
    destroy_slab(pool, slab);
  }
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

enum status pool_allocate(struct pool *pool, size_t size, void **address) {
  if (size > LARGEST_BLOCK)
    return fail_with(STATUS_NO_MEMORY, "no device has %zu bytes of memory", size);
  size_t slab_size = 0;
  if (size <= pool->threshold) {
    size_t block_size = block_size_for(size);
    pthread_mutex_lock(&pool->lock);
    *address = take_pooled_block(pool, size, block_size);
    slab_size = FIRST_SLAB << smaller(class_of(pool, block_size)->slab_count, SLAB_DOUBLINGS);
    pthread_mutex_unlock(&pool->lock);
    if (*address)
      return STATUS_OK;
  }
  enum status status = allocate_in_new_slab(pool, size, slab_size, address);
  if (status != STATUS_NO_MEMORY)
    return status;
  pool_trim(pool);
  return allocate_in_new_slab(pool, size, 0, address);
}

enum status pool_release(struct pool *pool, void *address) {
  struct slab_queue retired = TAILQ_HEAD_INITIALIZER(retired);
  struct slab *slab;
  pthread_mutex_lock(&pool->lock);
  struct block *block = find_live_block(pool, address, &slab);
  if (block)
    return_block(pool, slab, block);
  if (block && slab->live_count == 0) {
    if (slab->pooled && slab->range.size <= pool->idle_limit)
      enter_idle(pool, slab);
    else
      retire_slab(pool, slab, &retired);
    retire_idle_beyond(pool, pool->idle_limit, &retired);
  }
  pthread_mutex_unlock(&pool->lock);
  if (!block)
    return fail("%p is not the start of an allocation, or it has been freed already", address);
  destroy_slabs(pool, &retired);
  return STATUS_OK;
}

bool pool_find(struct pool *pool, const void *address, size_t *size) {
  struct slab *slab;
  pthread_mutex_lock(&pool->lock);
  const struct block *block = find_live_block(pool, address, &slab);
  if (block)
    *size = block->size;
  pthread_mutex_unlock(&pool->lock);
  return block != NULL;
}

bool pool_trim(struct pool *pool) {
  struct slab_queue retired = TAILQ_HEAD_INITIALIZER(retired);
  pthread_mutex_lock(&pool->lock);
  retire_idle_beyond(pool, 0, &retired);
  pthread_mutex_unlock(&pool->lock);
  bool had_idle = !TAILQ_EMPTY(&retired);
  destroy_slabs(pool, &retired);
  return had_idle;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's memory allocators. The team and low-latency ones draw on LDS, the others on the heap.
#include "core/bits.h"
#include "core/services.h"
#include "libc/strings.h"
#include "memory/data_sharing.h"
#include "memory/heap.h"
#include "tasks/icv.h"
#include "workarounds/indirect_lds.h"

// The values of omp.h. Any greater handle is the address of a struct allocator.
enum {
  NULL_ALLOCATOR = 0,
  DEFAULT_ALLOCATOR = 1,
  LOW_LATENCY_ALLOCATOR = 5, // then the contention group's
  PTEAM_ALLOCATOR = 7,
  LLVM_HOST_ALLOCATOR = 100,
  LLVM_SHARED_ALLOCATOR = 101,
  LAST_PREDEFINED_ALLOCATOR = 1024,
};
enum { LOW_LATENCY_SPACE = 4, LLVM_HOST_SPACE = 100, LLVM_SHARED_SPACE = 101 };
enum { ALIGNMENT = 2, ACCESS, POOL_SIZE, FALLBACK, FALLBACK_DATA };
enum { LAST_KEY = 14 };
enum { ACCESS_THREAD = 8, ACCESS_PTEAM, ACCESS_CGROUP };
enum { DEFAULT_FALLBACK = 11, NULL_FALLBACK, ABORT_FALLBACK, ALLOCATOR_FALLBACK };
#define DEFAULT_VALUE UINTPTR_MAX

struct trait {
  uint32_t key;
  uintptr_t value;
};

struct allocator {
  size_t alignment;
  size_t pool_size; // 0 for no limit
  size_t pool_used; // atomic
  uintptr_t fallback, fallback_allocator;
  bool uses_lds;
};

// Just before each block. A greater alignment puts a gap before it.
struct header {
  uintptr_t handle; // of the allocator that gave the memory, after any fallback
  size_t size : 56;
  size_t offset_shift : 7; // the block starts 1 << this into what was allocated
  size_t is_pooled : 1;    // it counts against the allocator's pool_size
};
#define MAX_SIZE bits_below(56)

INLINE bool is_predefined(uintptr_t handle) { return handle <= LAST_PREDEFINED_ALLOCATOR; }

static struct allocator traits_of(uintptr_t handle) {
  if (handle == LLVM_HOST_ALLOCATOR || handle == LLVM_SHARED_ALLOCATOR)
    __ompwave_stop("device code cannot allocate host or shared memory");
  if (is_predefined(handle)) {
    bool uses_lds = handle >= LOW_LATENCY_ALLOCATOR && handle <= PTEAM_ALLOCATOR;
    return (struct allocator){.fallback = uses_lds ? DEFAULT_FALLBACK : NULL_FALLBACK,
                              .uses_lds = uses_lds};
  }
  if (__ompwave_block_size((void *)handle) < sizeof(struct allocator))
    __ompwave_stop("an allocator was used that omp_init_allocator did not make on this device");
  return *(struct allocator *)handle;
}

static bool take_from_pool(struct allocator *pool, size_t size) {
  for (size_t used = 0; size <= pool->pool_size - used;) {
    size_t seen = __kmpc_impl_atomic_cas(&pool->pool_used, used, used + size, SCOPE_DEVICE);
    if (seen == used)
      return true;
    used = seen;
  }
  return false;
}

static void return_to_pool(struct allocator *pool, size_t size) {
  __kmpc_impl_atomic_add(&pool->pool_used, -size, SCOPE_DEVICE);
}

// Without the fallback.
static void *try_allocator(uintptr_t handle, struct allocator traits, size_t alignment,
                           size_t size) {
  if (size > MAX_SIZE || (traits.pool_size && !take_from_pool((void *)handle, size)))
    return NULL;
  char *start = traits.uses_lds ? __ompwave_allocate_lds(alignment, alignment + size)
                                : __ompwave_allocate_aligned(alignment, alignment + size);
  if (!start) {
    if (traits.pool_size)
      return_to_pool((void *)handle, size);
    return NULL;
  }
  struct header *header = (struct header *)(start + alignment) - 1;
  *header = (struct header){handle, size, first_bit(alignment), traits.pool_size != 0};
  return header + 1;
}

INLINE size_t larger(size_t a, size_t b) { return a > b ? a : b; }

EXTERN uintptr_t omp_get_default_allocator(void) {
  uintptr_t handle = __ompwave_icvs().default_allocator;
  return handle == NULL_ALLOCATOR ? DEFAULT_ALLOCATOR : handle;
}

EXTERN void omp_set_default_allocator(uintptr_t handle) {
  __ompwave_own_task()->icvs.default_allocator = handle;
}

static NOINLINE void *allocate_with(size_t alignment, size_t size, uintptr_t handle) {
  show_lds_use(&__ompwave_services, allocate_with);
  if (size == 0 || !is_power_of_two(alignment))
    return NULL;
  if (handle == NULL_ALLOCATOR)
    handle = omp_get_default_allocator();
  for (;;) {
    struct allocator traits = traits_of(handle);
    alignment = larger(larger(alignment, traits.alignment), sizeof(struct header));
    void *block = try_allocator(handle, traits, alignment, size);
    if (block || traits.fallback == NULL_FALLBACK)
      return block;
    if (traits.fallback == ABORT_FALLBACK)
      __ompwave_stop("an allocator whose fallback is abort_fb had no room");
    handle = traits.fallback == ALLOCATOR_FALLBACK ? traits.fallback_allocator : DEFAULT_ALLOCATOR;
  }
}

static NOINLINE void release_block(void *block) {
  show_lds_use(&__ompwave_services, release_block);
  if (!block)
    return;
  struct header header = ((struct header *)block)[-1];
  size_t offset = bit(header.offset_shift % 64);
  char *start = (char *)block - offset;
  if (__kmpc_impl_is_lds(block))
    __ompwave_free_lds(start, offset + header.size);
  else if (global_free(start) != 0)
    __ompwave_stop("omp_free got a pointer that is no live block of an allocator");
  if (header.is_pooled)
    return_to_pool((void *)header.handle, header.size);
}

EXTERN void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t handle) {
  return allocate_with(alignment, size, handle);
}

EXTERN void *omp_alloc(size_t size, uintptr_t handle) { return allocate_with(1, size, handle); }

EXTERN void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, uintptr_t handle) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    bytes = SIZE_MAX; // fails as the allocator's fallback says
  void *block = allocate_with(alignment, bytes, handle);
  return block ? memset(block, 0, bytes) : NULL;
}

EXTERN void *omp_calloc(size_t count, size_t size, uintptr_t handle) {
  return omp_aligned_calloc(1, count, size, handle);
}

// A block knows its allocator, so the one passed for freeing it is not needed.
EXTERN void omp_free(void *block, uintptr_t handle) { release_block(block); }

EXTERN void *omp_realloc(void *block, size_t size, uintptr_t handle, uintptr_t old_handle) {
  if (!block)
    return allocate_with(1, size, handle);
  struct header old = ((struct header *)block)[-1];
  void *moved = allocate_with(1, size, handle == NULL_ALLOCATOR ? old.handle : handle);
  if (moved)
    memcpy(moved, block, size < old.size ? size : old.size);
  if (moved || size == 0)
    release_block(block);
  return moved;
}

// False for a trait that is not valid. Those not named here hold whatever their value.
static bool apply_trait(struct allocator *allocator, struct trait trait) {
  switch (trait.key) {
  case ALIGNMENT:
    allocator->alignment = trait.value;
    return is_power_of_two(trait.value);
  case ACCESS:
    allocator->uses_lds &= trait.value >= ACCESS_THREAD && trait.value <= ACCESS_CGROUP;
    return true;
  case POOL_SIZE:
    allocator->pool_size = trait.value;
    return trait.value > 0;
  case FALLBACK:
    allocator->fallback = trait.value;
    return trait.value >= DEFAULT_FALLBACK && trait.value <= ALLOCATOR_FALLBACK;
  case FALLBACK_DATA:
    allocator->fallback_allocator = trait.value;
    return true;
  default:
    return trait.key >= 1 && trait.key <= LAST_KEY;
  }
}

EXTERN uintptr_t omp_init_allocator(uintptr_t space, int count, const struct trait *traits) {
  if (space == LLVM_HOST_SPACE || space == LLVM_SHARED_SPACE)
    return NULL_ALLOCATOR;
  struct allocator wanted = {.fallback = DEFAULT_FALLBACK, .uses_lds = space == LOW_LATENCY_SPACE};
  for (int i = 0; i < count; i++)
    if (traits[i].value != DEFAULT_VALUE && !apply_trait(&wanted, traits[i]))
      return NULL_ALLOCATOR;
  if (wanted.fallback == ALLOCATOR_FALLBACK && wanted.fallback_allocator == NULL_ALLOCATOR)
    return NULL_ALLOCATOR;
  struct allocator *allocator = __ompwave_allocate(sizeof wanted);
  if (allocator)
    *allocator = wanted;
  return (uintptr_t)allocator;
}

EXTERN void omp_destroy_allocator(uintptr_t handle) {
  if (!is_predefined(handle) && global_free((void *)handle) != 0)
    __ompwave_stop("omp_destroy_allocator got an allocator that was not made on this device");
}

// For the allocate clause and for depend objects. clang does not test what these return.
EXTERN void *__kmpc_aligned_alloc(int32_t gtid, size_t alignment, size_t size, void *handle) {
  void *block = allocate_with(alignment, larger(size, 1), (uintptr_t)handle);
  if (!block)
    __ompwave_stop_heap_full(size, "a variable with an allocator");
  return block;
}

EXTERN void *__kmpc_alloc(int32_t gtid, size_t size, void *handle) {
  return __kmpc_aligned_alloc(gtid, 1, size, handle);
}

EXTERN void __kmpc_free(int32_t gtid, void *block, void *handle) { release_block(block); }

// For the uses_allocators clause.
EXTERN void *__kmpc_init_allocator(int32_t gtid, void *space, int32_t count,
                                   const struct trait *traits) {
  return (void *)omp_init_allocator((uintptr_t)space, count, traits);
}

EXTERN void __kmpc_destroy_allocator(int32_t gtid, void *handle) {
  omp_destroy_allocator((uintptr_t)handle);
}

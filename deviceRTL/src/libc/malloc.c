// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The allocation functions of <stdlib.h>, on the device heap.
#include "libc/malloc.h"

#include "core/bits.h"
#include "libc/errors.h"
#include "libc/strings.h"
#include "memory/heap.h"

LIBC void *malloc(size_t size) { return __ompwave_allocate(size); }

LIBC void free(void *pointer) {
  if (global_free(pointer) != 0)
    __ompwave_stop("free got a pointer that is no live block of the device heap");
}

LIBC void *calloc(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    return NULL;
  void *block = __ompwave_allocate(bytes);
  return block ? memset(block, 0, bytes) : NULL;
}

LIBC void *realloc(void *pointer, size_t size) {
  if (!pointer)
    return __ompwave_allocate(size);
  size_t old_size = __ompwave_block_size(pointer);
  if (old_size == 0)
    __ompwave_stop("realloc got a pointer that is no live block of the device heap");
  if (size <= old_size && size > old_size / 2 && !heap_is_checked())
    return pointer;
  void *block = NULL;
  if (size > 0) { // like glibc's, it frees for a size of 0
    block = __ompwave_allocate(size);
    if (!block)
      return size <= old_size ? pointer : NULL;
    memcpy(block, pointer, size < old_size ? size : old_size);
  }
  global_free(pointer);
  return block;
}

LIBC void *aligned_alloc(size_t alignment, size_t size) {
  return __ompwave_allocate_aligned(alignment, size);
}

LIBC int posix_memalign(void **pointer, size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void *))
    return EINVAL;
  void *block = __ompwave_allocate_aligned(alignment, size);
  if (!block)
    return ENOMEM;
  *pointer = block;
  return 0;
}

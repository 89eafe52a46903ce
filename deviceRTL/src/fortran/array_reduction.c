// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What passes/fortran/reductions.cpp calls for a reduction that has arrays.
#include "fortran/descriptor.h"
#include "interface.h"

// See worksharing/reduction.c for `request`.
EXTERN NOINLINE void __ompwave_fetch_bytes(char *to, const char *own, size_t size,
                                           int16_t request) {
#pragma nounroll
  for (size_t done = 0; done < size; done += sizeof(int64_t)) {
    int64_t piece = 0;
    size_t length = MIN(size - done, sizeof piece);
    __ompwave_copy_element((char *)&piece, own + done, length);
    piece = __kmpc_shuffle_int64(piece, request, 0);
    __ompwave_copy_element(to + done, (const char *)&piece, length);
  }
}

// Makes `other` the copy of another thread. Private copies are contiguous.
EXTERN void __ompwave_fetch_array(struct descriptor *other, const struct descriptor *own,
                                  char *room, size_t room_size, int16_t request) {
  size_t size = own->base ? __ompwave_element_count(own) * own->element_size : 0;
  if (size > room_size)
    __ompwave_stop("a reduced Fortran array must have a constant size");
  __ompwave_copy_descriptor(other, own);
  other->base = room;
  __ompwave_fetch_bytes(room, own->base, size, request);
}

// Under the usual name, the passes would take the descriptors for the values.
EXTERN int32_t __ompwave_reduce_arrays_in_team(void **list, shuffle_function *shuffle) {
  return __kmpc_nvptx_parallel_reduce_nowait_v2(NULL, 0, list, shuffle, NULL);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What passes/repair/team_variables.cpp calls, so that the threads of an SPMD kernel share a
// variable of which each has a copy. Thread 0's is the one that counts. All threads of the block
// make each call, outside the region.
#include "core/threads.h"
#include "workarounds/lds_access.h"

static SHARED uint64_t posted_pointer;

EXTERN void *__ompwave_place_team_variable(void *own, void *lds) {
  return thread_slot() == 0 ? lds : own;
}

EXTERN void *__ompwave_allocate_team_variable(void *own, size_t size) {
  return thread_slot() == 0 ? __kmpc_alloc_shared(size) : own;
}

EXTERN void __ompwave_free_team_variable(void *variable, size_t size) {
  if (thread_slot() == 0)
    __kmpc_free_shared(variable, size);
}

// The others then also see what thread 0 has written.
EXTERN void *__ompwave_from_first_thread(void *pointer) {
  __kmpc_impl_aligned_barrier(); // the previous one has been read
  if (thread_slot() == 0)
    posted_pointer = (uintptr_t)pointer;
  __kmpc_impl_aligned_barrier();
  return (void *)load_from_other_thread(&posted_pointer);
}

EXTERN void __ompwave_await_team(void) { __kmpc_impl_aligned_barrier(); }

// For passes/repair/shared_variables.cpp. A pointer into the object moves with it.
EXTERN void __ompwave_move_object(char *to, const char *from, size_t size) {
  typedef uintptr_t __attribute__((may_alias)) word;
  __builtin_memcpy(to, from, size);
  if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
    for (size_t at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
      word *field = (word *)(to + at);
      if (*field - (uintptr_t)from < size)
        *field += (uintptr_t)to - (uintptr_t)from;
    }
}

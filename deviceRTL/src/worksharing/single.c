// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The constructs that one thread of a team runs: masked and single, with copyprivate.
#include "core/bits.h"
#include "sync/barrier.h"
#include "tasks/scheduler.h"
#include "workarounds/kept_lds.h"

EXTERN int32_t __kmpc_masked(const struct ident *loc, int32_t gtid, int32_t filter) {
  return current_team().thread == (uint32_t)filter;
}

EXTERN int32_t __kmpc_master(const struct ident *loc, int32_t gtid) {
  return __kmpc_masked(loc, gtid, 0);
}

EXTERN int32_t __kmpc_single(const struct ident *loc, int32_t gtid) {
  return __kmpc_masked(loc, gtid, 0);
}

// Entering takes nothing that would have to be given back.
EXTERN void __kmpc_end_masked(const struct ident *loc, int32_t gtid) {}
EXTERN void __kmpc_end_master(const struct ident *loc, int32_t gtid) {}
EXTERN void __kmpc_end_single(const struct ident *loc, int32_t gtid) {}

// The list from which the team copies.
static void **SHARED source_list;
KEEP_LDS(source_list);

enum { STACK_ALIGNMENT = 64 };

// Variables on a stack are out of other threads' reach, and clang does not give their sizes. So
// they are copied to a block that is laid out like the part of the stack that they may cover,
// behind a list of its own. The block starts out zero, which an assignment operator takes for
// empty.
static NOINLINE size_t publish(void **list, size_t count, void (*copy)(void **to, void **from)) {
  char newest = 0;
  uintptr_t lowest = 0;
  for (size_t i = 0; i < count; i++)
    if (__kmpc_impl_is_private(list[i]) && (!lowest || (uintptr_t)list[i] < lowest))
      lowest = (uintptr_t)list[i];
  lowest -= lowest % STACK_ALIGNMENT;
  size_t list_size = round_up(count * sizeof *list, STACK_ALIGNMENT);
  size_t extent =
      lowest ? round_up(__kmpc_impl_stack_extent((void *)lowest, &newest), STACK_ALIGNMENT) : 0;
  void **published = __kmpc_alloc_shared(list_size + extent);
  char *stack = (char *)published + list_size;
  __builtin_memset(stack, 0, extent);
  for (size_t i = 0; i < count; i++)
    published[i] =
        __kmpc_impl_is_private(list[i]) ? stack + ((uintptr_t)list[i] - lowest) : list[i];
  if (lowest)
    copy(published, list);
  source_list = published;
  return list_size + extent;
}

EXTERN void __kmpc_copyprivate(const struct ident *loc, int32_t gtid, size_t list_size, void **list,
                               void (*copy)(void **to, void **from), int32_t is_source) {
  finish_tasks(); // this is the construct's barrier too
  uint32_t slots = current_team().slots;
  if (slots == 1)
    return;
  size_t published_size = is_source ? publish(list, list_size / sizeof *list, copy) : 0;
  team_barrier(slots);
  if (!is_source)
    copy(list, source_list);
  team_barrier(slots);
  if (is_source)
    __kmpc_free_shared((void *)source_list, published_size);
}

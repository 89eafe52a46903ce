// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The LDS whose size a launch chooses.
#include "core/bits.h"
#include "core/block.h"
#include "core/environment.h"
#include "core/threads.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"

// The compiler places an LDS array without a size behind all the others.
extern LDS ALIGN(16) char __ompwave_dynamic_lds[];
KEEP_LDS(__ompwave_dynamic_lds);

// These are inlined even at -O0. A callee finds the array by its kernel's number, which clang 19
// does not pass on in a kernel that has no other LDS.
EXTERN_ALWAYS_INLINE void *__kmpc_get_dynamic_shared(void) { return (char *)__ompwave_dynamic_lds; }
EXTERN_ALWAYS_INLINE void *llvm_omp_target_dynamic_shared_alloc(void) {
  return __kmpc_get_dynamic_shared();
}
EXTERN_ALWAYS_INLINE void *llvm_omp_get_dynamic_shared(void) { return __kmpc_get_dynamic_shared(); }

// The routines of the dyn_groupprivate clause. Only a contention group has such memory.
enum { CONTENTION_GROUP };
enum { NO_SPACE = 0, GROUP_SPACE = 5, DEFAULT_SPACE = 99 }; // as in the omp.h of LLVM 23

INLINE struct group_memory group_memory(int group) {
  bool has_any = group == CONTENTION_GROUP && __ompwave_device_info.full_launch_environment &&
                 (uintptr_t)__ompwave_launch != UINT64_MAX;
  return has_any ? __ompwave_launch->group_memory : (struct group_memory){0};
}

EXTERN size_t omp_get_dyn_gprivate_size(int group) { return group_memory(group).size; }

EXTERN_ALWAYS_INLINE void *omp_get_dyn_gprivate_nofb_ptr(size_t offset, int group) {
  return (char *)__kmpc_get_dynamic_shared() + offset;
}

EXTERN_ALWAYS_INLINE void *omp_get_dyn_gprivate_ptr(size_t offset, int group) {
  struct group_memory memory = group_memory(group);
  if (!memory.fallback)
    return memory.size ? omp_get_dyn_gprivate_nofb_ptr(offset, group) : NULL;
  return memory.fallback + team_id() * round_up(memory.size, GROUP_MEMORY_ALIGNMENT) + offset;
}

EXTERN uintptr_t omp_get_dyn_gprivate_memspace(int group) {
  struct group_memory memory = group_memory(group);
  return memory.fallback ? DEFAULT_SPACE : memory.size ? GROUP_SPACE : NO_SPACE;
}

// The entry points that clang calls. OpenMPOpt knows many by name and exact type, and silently
// skips one whose type differs from that in LLVM's OMPKinds.def.
#ifndef OMPWAVE_INTERFACE_H
#define OMPWAVE_INTERFACE_H

#include "ompwave/kernel_abi.h"
#include "target_common.h"

// Where a construct stands in the source.
struct ident {
  int32_t reserved;
  int32_t flags;
  int32_t reserved_flags;
  int32_t source_length;
  const char *source; // ";file;function;line;column;;"
};

// Kernels
EXTERN int32_t __kmpc_target_init(const struct kernel_environment *kernel,
                                  struct launch_environment *launch);
EXTERN void __kmpc_target_deinit(void);
EXTERN int8_t __kmpc_is_spmd_exec_mode(void);
EXTERN int32_t __kmpc_global_thread_num(const struct ident *loc);

// Lanes
EXTERN uint64_t __kmpc_warp_active_thread_mask(void);

// Variables that other threads may see
EXTERN void *__kmpc_alloc_shared(size_t size);
EXTERN void __kmpc_free_shared(void *pointer, size_t size);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Names that LLVM's libomptarget exports and that no OpenMP program from clang 19 to 22 calls. They
// let such a program load, and stop one that does call them with the reason.
#include "ompwave/status.h"
#include "support/clang_abi.h"
#include "support/report.h"

#define REFUSE(name, reason)                                                                       \
  EXPORT void name(void) {                                                                         \
    fail("%s is not supported: %s", #name, reason);                                                \
    exit_with_failure(NULL);                                                                       \
  }

static const char old_compiler[] = "rebuild the program with clang 19 or later";
REFUSE(__kmpc_push_target_tripcount, old_compiler)
REFUSE(__kmpc_push_target_tripcount_mapper, old_compiler)
REFUSE(__tgt_target, old_compiler)
REFUSE(__tgt_target_mapper, old_compiler)
REFUSE(__tgt_target_nowait, old_compiler)
REFUSE(__tgt_target_nowait_mapper, old_compiler)
REFUSE(__tgt_target_teams, old_compiler)
REFUSE(__tgt_target_teams_mapper, old_compiler)
REFUSE(__tgt_target_teams_nowait, old_compiler)
REFUSE(__tgt_target_teams_nowait_mapper, old_compiler)
REFUSE(__tgt_target_data_begin, old_compiler)
REFUSE(__tgt_target_data_begin_nowait, old_compiler)
REFUSE(__tgt_target_data_end, old_compiler)
REFUSE(__tgt_target_data_end_nowait, old_compiler)
REFUSE(__tgt_target_data_update, old_compiler)
REFUSE(__tgt_target_data_update_nowait, old_compiler)

static const char cuda_source[] = "ompwave runs OpenMP, not CUDA built with -foffload-via-llvm";
REFUSE(__llvmPushCallConfiguration, cuda_source)
REFUSE(__llvmPopCallConfiguration, cuda_source)
REFUSE(llvmLaunchKernel, cuda_source)

static const char replay[] = "ompwave does not record or replay kernels";
REFUSE(__tgt_activate_record_replay, replay)
REFUSE(__tgt_target_kernel_replay, replay)

// libomp calls it only for a task in which the runtime has left a handle, and this one leaves none.
REFUSE(__tgt_target_nowait_query, "the task was started by another libomptarget")

static const char other_interop[] = "ompwave has the interop interface that clang calls";
REFUSE(__tgt_interop_get, other_interop)
REFUSE(__tgt_interop_use60, other_interop)
REFUSE(__tgt_interop_release, other_interop)
REFUSE(ompx_interop_add_completion_callback, other_interop)

// Newer versions of libomp call this at each taskwait, for the objects of __tgt_interop_get.
EXPORT void __tgt_target_sync(void) {}

REFUSE(ompt_libomptarget_connect, "ompwave has its plugins built in")

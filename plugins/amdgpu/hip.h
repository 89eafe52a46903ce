// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In a program that links HIP, `interop` hands out HIP's streams, since ROCm's libraries take
// those. clang does not tell the runtime what `prefer_type` asks for.
#ifndef OMPWAVE_HIP_H
#define OMPWAVE_HIP_H

#include "agents.h"

// Leaves `handles->queue` null if the program has no HIP, HIP does not see this GPU, or
// OMPWAVE_INTEROP is `hsa`.
enum status hip_create_stream(const struct gpu *gpu, struct native_handles *handles);
enum status hip_wait_for_stream(void *stream);
void hip_destroy_stream(void *stream);

#endif

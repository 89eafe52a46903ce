// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function that launches a HIP kernel, as those of ROCm's libraries do.
#ifndef SCALE_H
#define SCALE_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
extern "C"
#endif
    // Queues to[i] = factor * from[i] on the stream. Both arrays are on the device.
    hipError_t scale(double *to, const double *from, double factor, int count, hipStream_t stream);

#endif

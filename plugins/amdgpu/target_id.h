// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target IDs, such as "gfx90a:sramecc+:xnack-": a processor, and features that are on, off, or
// either if they are left out.
#ifndef OMPWAVE_TARGET_ID_H
#define OMPWAVE_TARGET_ID_H

#include <stdint.h>

// '+', '-', or 0 if the ID leaves the feature out.
char target_feature(const char *target, const char *feature);

// The wave size that the device library has on this processor.
uint32_t target_wave_size(const char *target);

// The vector registers, for each lane, that the waves on one SIMD share.
uint32_t target_vector_registers(const char *target);

uint32_t target_dies(const char *target);
// Of the largest usual product. The device itself knows better.
uint32_t target_compute_units(const char *target);

int amdgpu_image_fit(const char *image_target, const char *device_target);

#endif

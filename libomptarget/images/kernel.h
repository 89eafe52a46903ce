// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel on one device, found from the identifier of its target region.
#ifndef OMPWAVE_KERNEL_H
#define OMPWAVE_KERNEL_H

#include "images/image.h"
#include "images/placement.h"
#include "ompwave/kernel_abi.h"

struct kernel {
  struct image *image;
  const char *name;
  struct plugin_kernel *handle;
  struct kernel_resources resources;
  struct kernel_environment environment; // all zero for a bare kernel
  uint32_t shape;                        // bits of enum kernel_shape
  struct kernel_needs needs;             // all zero if it was linked without the passes
  uint64_t originals;                    // see KERNEL_ORIGINALS_SUFFIX
  struct kernel *small_teams;            // see KERNEL_SMALL_TEAMS_SUFFIX
  struct placement placement;
  _Atomic uint64_t last_residency; // what kernel_resident_teams was last asked, and its answer
  // Of its target construct. A copy, since an inline function's may be in another library. The
  // name follows it.
  char location[];
};

// The kernel's image stays loaded until kernel_release. A failure says why the device cannot run
// it.
enum status kernel_acquire(struct device *device, const void *region, const char *location,
                           struct kernel **kernel);
void kernel_release(struct kernel *kernel);

// How many teams of `block` lanes the whole device holds at once; at least 1.
uint32_t kernel_resident_teams(struct kernel *kernel, uint32_t block, uint32_t dynamic_lds);

// For these the caller holds the device's `images_lock`, or has given up on it.
const struct kernel *kernel_with_handle(const struct device *device,
                                        const struct plugin_kernel *handle);
void kernels_destroy(struct image *image);

#endif

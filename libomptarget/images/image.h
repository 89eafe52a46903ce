// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library's code on one device: loaded, with its variables in the mapping table, or refused.
#ifndef OMPWAVE_IMAGE_H
#define OMPWAVE_IMAGE_H

#include "common/elf_image.h"
#include "device/device.h"
#include "images/registry.h"

// What the device has for one entry of the library.
union image_entry {
  struct kernel *kernel;    // from its first launch on
  struct mapping *variable; // null if the image lacks it, or an older library has it too
  uint64_t function;        // an indirect one's address on the device; 0 if the image lacks it
};

// Guarded by the device's `images_lock`.
struct image {
  struct device *device;
  const struct library *library;
  char *refusal; // why it does not run on this device; the rest is then empty

  void *bytes; // a patched copy
  struct elf_image elf;
  struct plugin_image *handle;
  union image_entry *entries;     // in the order of the library's
  void *indirect_calls;           // on the device
  struct guarded_global *guarded; // null unless it is sanitized
  bool has_record_for_each_team;  // in a reduction; LLVM's device library makes do with fewer
  bool needs_destruction;         // it has destructors, and its constructors have run
  bool is_announced;              // to the observer
  size_t users;                   // regions that run its kernels

  struct image *next;
};

#endif

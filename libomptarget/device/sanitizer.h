// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AddressSanitizer's objects on a device: mapped data, what the program allocates, and global
// variables. Each lies between red zones, and the first two wait in a quarantine when they are
// freed. Any thread may call these, and with no `device->sanitizer` they find nothing.
#ifndef OMPWAVE_SANITIZER_H
#define OMPWAVE_SANITIZER_H

#include "device/device.h"
#include "device/guard_table.h"

enum object_kind { OBJECT_MAPPED, OBJECT_ALLOCATED, OBJECT_GLOBAL };

struct guarded_object {
  struct address_range block; // with the red zones
  char *start;
  size_t size;
  enum object_kind kind;
  enum memory_kind memory;
  bool is_freed;
  char name[104];     // may be empty
  char freed_at[128]; // the construct's file and line; may be empty
};

// Gives the device a `sanitizer`, unless it has one. The caller holds `images_lock`.
enum status sanitizer_start(struct device *device);

// These two need one. The first is as device_allocate. The second gives a mapping its storage,
// `skew` bytes past an aligned address.
enum status sanitizer_allocate(struct device *device, enum memory_kind kind, size_t size,
                               void **address);
enum status sanitizer_place(struct device *device, struct mapping *mapping, size_t skew);
// As pool_find, for what sanitizer_allocate gave.
bool sanitizer_find(const struct device *device, enum memory_kind kind, const void *address,
                    size_t *size);
// False unless a live object starts there. `location` is a construct's, or null.
bool sanitizer_release(struct device *device, const void *address, const char *location);

enum status sanitizer_add_global(struct device *device, struct guarded_object global);
void sanitizer_remove_global(struct device *device, uintptr_t block);

// The object in whose block the address lies. On a fault, it does not wait for long.
bool sanitizer_object_at(const struct device *device, uintptr_t address, bool on_fault,
                         struct guarded_object *object);

#endif

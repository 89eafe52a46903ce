// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The executables and shared libraries that have registered offload code. Registration only reads
// a library's entries; each device loads the code when it is next used.
#ifndef OMPWAVE_REGISTRY_H
#define OMPWAVE_REGISTRY_H

#include "images/entry_table.h"
#include "support/clang_abi.h"

#include <stdbool.h>

struct library {
  const struct library_descriptor *descriptor;
  uint64_t serial; // grows with each registration
  struct entry_table entries;
  char *damage; // why its entries cannot be read, or null
  struct library *next;
};

void registry_add(const struct library_descriptor *descriptor);
// Null if it is not on the list.
const struct library *registry_find(const struct library_descriptor *descriptor);
// Takes the library off the list, if it is there. Destroy it once no device has its image.
struct library *registry_take(const struct library_descriptor *descriptor);
void library_destroy(struct library *library);

// The bits of `requires` directives, for a compiler that does not put them among the entries.
void registry_require(uint64_t flags);

uint64_t newest_library_serial(void);

// The oldest library that is newer than `serial`, or null. It lasts while the caller holds some
// device's `images_lock`.
const struct library *library_after(uint64_t serial);

// Calls `callback` for each library, with the registry locked.
void each_library(void (*callback)(const struct library *library, void *context), void *context);

// True once every library that registered has unregistered: the program is ending.
bool registry_is_closed(void);

// Whether any library has had `requires unified_shared_memory`.
bool unified_memory_is_required(void);

#endif

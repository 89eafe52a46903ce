// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The layouts and flags that clang's host code hands to the runtime.
#ifndef OMPWAVE_CLANG_ABI_H
#define OMPWAVE_CLANG_ABI_H

#include "ompwave/ident.h"

#include <stddef.h>
#include <stdint.h>

// Marks an entry point of the library.
#define EXPORT __attribute__((visibility("default")))

// For source_location.h.
static inline const char *ident_location(const struct ident *ident) {
  return ident ? ident->location : NULL;
}

// The device number of a construct without a device clause.
enum { DEFAULT_DEVICE = -1 };

// __tgt_device_image
struct embedded_image {
  const char *start, *end;
  const char *entries_start, *entries_end;
};

// __tgt_bin_desc: the offload code of one executable or shared library.
struct library_descriptor {
  int32_t image_count;
  const struct embedded_image *images;
  const char *entries_start, *entries_end;
};

enum { REQUIRES_UNIFIED_SHARED_MEMORY = 8 };

// The bits of a map type.
enum {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  MAP_POINTER_AND_OBJECT = 0x10, // the base is the address of a pointer, to be attached
  MAP_KERNEL_ARGUMENT = 0x20,
  MAP_RETURN_ADDRESS = 0x40, // use_device_ptr and use_device_addr
  MAP_IS_PRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_HOLD = 0x2000,
  MAP_ATTACH = 0x4000, // maps nothing: attaches the pointer at the base, if both sides are present
  MAP_NULL_IF_ABSENT = 0x8000, // for MAP_RETURN_ADDRESS
};
#define MAP_STRIDED (INT64_C(1) << 44)
// Those of the bits below the parent's position that no compiler is known to set.
#define MAP_UNKNOWN_BITS ((((INT64_C(1) << 48) - 1) & ~INT64_C(0xffff) & ~MAP_STRIDED) | 0x800)
// The bits from here up hold the position, counted from 1, of the item's parent.
enum { MAP_PARENT_SHIFT = 48 };

// The begin of a MAP_STRIDED item points to these, outermost first. The last stands for the
// element.
struct strided_dimension {
  uint64_t offset; // in elements of this dimension
  uint64_t count;
  uint64_t stride; // in bytes
};

// The list items of one construct. `names` and `mappers` may be null.
struct map_arrays {
  int32_t count;
  void **bases;
  void **begins;
  int64_t *sizes;
  int64_t *types;
  void **names;
  void **mappers;
};

// __tgt_kernel_arguments
// In the version of clang 23, the last item holds the place of the launch environment.
enum { ARGUMENTS_OF_CLANG_19 = 3, ARGUMENTS_OF_CLANG_23 = 5 };
struct kernel_arguments {
  uint32_t version;
  int32_t count;
  void **bases;
  void **begins;
  int64_t *sizes;
  int64_t *types;
  void **names;
  void **mappers;
  uint64_t trip_count; // of the distributed loop, or 0
  uint64_t flags;
  int32_t teams[3];   // 0 if the construct does not say; -1 if it has no teams
  int32_t threads[3]; // 0 if the construct does not say
  uint32_t dynamic_lds;
};
_Static_assert(offsetof(struct kernel_arguments, dynamic_lds) == 96, "clang's layout");

enum {
  KERNEL_NOWAIT = 1,
  // What takes the place of dynamic LDS for which there is no room. With neither, the program
  // stops.
  KERNEL_FALLS_BACK_TO_NULL = 4,
  KERNEL_FALLS_BACK_TO_DEFAULT_MEMORY = 8,
  KERNEL_HAS_STRICT_GRID = 64, // as every bare kernel has
  KERNEL_KNOWN_FLAGS = 1 | 4 | 8 | 64,
};

static inline struct map_arrays map_arrays_of(const struct kernel_arguments *arguments) {
  return (struct map_arrays){arguments->count,  arguments->bases, arguments->begins,
                             arguments->sizes,  arguments->types, arguments->names,
                             arguments->mappers};
}

#endif

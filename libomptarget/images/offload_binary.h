// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Opens the wrapper in which clang embeds a device image in a program.
#ifndef OMPWAVE_OFFLOAD_BINARY_H
#define OMPWAVE_OFFLOAD_BINARY_H

#include "ompwave/status.h"

#include <stdbool.h>
#include <stddef.h>

#define OFFLOAD_BINARY_MAGIC "\x10\xff\x10\xad"

// Everything points into the bytes that were parsed.
struct offload_binary {
  const char *triple; // "" if the wrapper does not say
  const char *arch;   // likewise
  const void *image;  // only its first bytes are checked
  size_t image_size;
  size_t size; // of the wrapper with its image; in a section the next one follows, 8-byte aligned
  size_t image_count; // in the wrapper
  bool is_openmp;     // and not HIP or CUDA
  bool is_bitcode;    // as it is until the link
};

// Gives image number `index`, of any kind, and leaves one that has no wrapper as it is.
enum status offload_binary_unwrap(const void *bytes, size_t size, size_t index,
                                  struct offload_binary *binary);

// Also takes an ELF file without a wrapper. Refuses whatever is truncated, too new or no ELF file.
enum status offload_binary_parse(const void *bytes, size_t size, size_t index,
                                 struct offload_binary *binary);

#endif

// Opens the wrapper in which clang embeds a device image in a program.
#ifndef OMPWAVE_OFFLOAD_BINARY_H
#define OMPWAVE_OFFLOAD_BINARY_H

#include "ompwave/status.h"

#include <stddef.h>

// Everything points into the bytes that were parsed.
struct offload_binary {
  const char *triple; // "" if the wrapper does not say
  const char *arch;   // likewise
  const void *image;  // an ELF file by its first bytes; nothing more is checked
  size_t image_size;
  size_t size; // of the wrapper with its image; in a section the next one follows, 8-byte aligned
};

// Also takes an ELF file without a wrapper. Refuses whatever is truncated, too new or no ELF file.
enum status offload_binary_parse(const void *bytes, size_t size, struct offload_binary *binary);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device image in memory, an AMD code object or a cubin: its symbols and its globals' bytes.
#ifndef OMPWAVE_ELF_IMAGE_H
#define OMPWAVE_ELF_IMAGE_H

#include "ompwave/status.h"

#include <gelf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Once open it is only read, so any thread may look things up.
struct elf_image {
  Elf *elf;
  const unsigned char *start;
  size_t size;
  GElf_Ehdr header;
  size_t symbol_count;
  Elf_Data *symbols;
  const char *names;
  size_t names_size;
  Elf_Data *hash; // the SHT_HASH table over `symbols`; cubins have none
  size_t bucket_count;
};

struct elf_symbol {
  const char *name;
  size_t index;
  uint64_t value;
  size_t size;
  unsigned char type;  // STT_*
  unsigned char other; // st_other
  // Its `size` bytes inside the image, maybe unaligned. Null if the loader zero-fills it, as it
  // does for .bss and for a cubin's globals without an initialiser.
  const void *bytes;
};

// Refuses what is not a whole 64-bit little-endian ELF file. The bytes must last until the close.
enum status elf_image_open(struct elf_image *image, const void *start, size_t size);
void elf_image_close(struct elf_image *image);

// Both give false, and leave no message, unless the image defines such a symbol.
bool elf_image_find_symbol(const struct elf_image *image, const char *name,
                           struct elf_symbol *symbol);
bool elf_image_symbol_at(const struct elf_image *image, size_t index, struct elf_symbol *symbol);

// The name of a symbol that the image uses and does not define, or null.
const char *elf_image_undefined_symbol(const struct elf_image *image);

// Both fail if the global is missing or has another size. Writing needs an image opened on a
// writable copy, and a global that has bytes in it.
enum status elf_image_read_global(const struct elf_image *image, const char *name, void *value,
                                  size_t size);
enum status elf_image_write_global(struct elf_image *image, const char *name, const void *value,
                                   size_t size);

// Reads the global whose name is a kernel's with `suffix`. Leaves `value` alone if there is none.
enum status elf_image_read_record(const struct elf_image *image, const char *kernel,
                                  const char *suffix, void *value, size_t size);

// False unless there is such a section. `bytes` is null if it takes no room in the file.
bool elf_image_find_section(const struct elf_image *image, const char *name, const void **bytes,
                            size_t *size);

#endif

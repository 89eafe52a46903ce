// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parses clang's offload binary: a header, and for each image an entry, a table of strings and its
// code.
#include "images/offload_binary.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

enum { NEWEST_VERSION = 2, OFFLOAD_KIND_OPENMP = 1 };

// Offsets count from the start of the header.
struct header {
  unsigned char magic[4];
  uint32_t version;
  uint64_t size;
  uint64_t entry_offset;
  uint64_t entry_count; // in version 1, which has one entry, its size
};

struct entry {
  uint16_t image_kind;
  uint16_t offload_kind;
  uint32_t flags;
  uint64_t strings_offset;
  uint64_t string_count;
  uint64_t image_offset;
  uint64_t image_size;
};

struct string_pair {
  uint64_t key_offset;
  uint64_t value_offset;
  uint64_t value_size; // from version 2 on
};

static bool fits(uint64_t offset, uint64_t length, uint64_t size) {
  return offset <= size && length <= size - offset;
}

static bool starts_with(const void *bytes, size_t size, const void *magic) {
  return size >= 4 && memcmp(bytes, magic, 4) == 0;
}

static const char *string_at(const char *bytes, uint64_t size, uint64_t offset) {
  return offset < size && memchr(bytes + offset, '\0', size - offset) ? bytes + offset : NULL;
}

static enum status read_strings(const char *bytes, uint32_t version, const struct entry *entry,
                                struct offload_binary *binary) {
  struct string_pair pair;
  size_t pair_size = version < 2 ? offsetof(struct string_pair, value_size) : sizeof pair;
  if (entry->string_count > binary->size / pair_size ||
      !fits(entry->strings_offset, entry->string_count * pair_size, binary->size))
    return fail("the offload image is damaged: its table of strings lies outside it");
  for (uint64_t i = 0; i < entry->string_count; i++) {
    memcpy(&pair, bytes + entry->strings_offset + i * pair_size, pair_size);
    const char *key = string_at(bytes, binary->size, pair.key_offset);
    const char *value = string_at(bytes, binary->size, pair.value_offset);
    if (!key || !value)
      return fail("the offload image is damaged: one of its strings lies outside it");
    if (strcmp(key, "triple") == 0)
      binary->triple = value;
    else if (strcmp(key, "arch") == 0)
      binary->arch = value;
  }
  return STATUS_OK;
}

static enum status unwrap(const char *bytes, size_t size, size_t index,
                          struct offload_binary *binary) {
  struct header header;
  if (size < sizeof header)
    return fail("the offload image is truncated: %zu bytes cannot hold its header", size);
  memcpy(&header, bytes, sizeof header);
  if (header.version < 1 || header.version > NEWEST_VERSION)
    return fail("the offload image has format version %" PRIu32
                ", too new for this ompwave, which reads versions 1 to %d",
                header.version, NEWEST_VERSION);
  if (header.size > size)
    return fail("the offload image is truncated: it has %zu of its %" PRIu64 " bytes", size,
                header.size);
  binary->size = header.size;

  struct entry entry;
  uint64_t count = header.version < 2 ? 1 : header.entry_count;
  if (index >= count || count > header.size / sizeof entry ||
      !fits(header.entry_offset, count * sizeof entry, header.size))
    return fail("the offload image is damaged: its entry lies outside it");
  binary->image_count = count;
  memcpy(&entry, bytes + header.entry_offset + index * sizeof entry, sizeof entry);
  if (!fits(entry.image_offset, entry.image_size, header.size))
    return fail("the offload image is truncated: its code lies outside it");
  binary->image = bytes + entry.image_offset;
  binary->image_size = entry.image_size;
  binary->is_openmp = entry.offload_kind == OFFLOAD_KIND_OPENMP;
  return read_strings(bytes, header.version, &entry, binary);
}

enum status offload_binary_unwrap(const void *bytes, size_t size, size_t index,
                                  struct offload_binary *binary) {
  *binary = (struct offload_binary){
      .triple = "", .arch = "", .image = bytes, .image_size = size, .size = size, .image_count = 1};
  if (starts_with(bytes, size, OFFLOAD_BINARY_MAGIC))
    TRY(unwrap(bytes, size, index, binary));
  binary->is_bitcode = starts_with(binary->image, binary->image_size, "BC\xc0\xde");
  return STATUS_OK;
}

enum status offload_binary_parse(const void *bytes, size_t size, size_t index,
                                 struct offload_binary *binary) {
  TRY(offload_binary_unwrap(bytes, size, index, binary));
  if (binary->is_bitcode)
    return fail("the offload image is LLVM bitcode, which ompwave does not compile at run time; "
                "build without -fopenmp-target-jit");
  if (!starts_with(binary->image, binary->image_size, ELFMAG))
    return fail("the offload image is foreign: it is no ELF file");
  return STATUS_OK;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds device code by its marks, which are the same in an object file, in an archive of them and,
// for the section's name, in bitcode.
#include "device_code.h"

#include "files.h"
#include "images/offload_binary.h"
#include "ompwave/sanitizer_abi.h"

#include <ar.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

// Moves `rest` to the next occurrence of `mark`.
static bool skip_to(struct contents *rest, const char *mark) {
  const char *found = memmem(rest->bytes, rest->size, mark, strlen(mark));
  if (found)
    *rest = (struct contents){found, rest->size - (found - rest->bytes)};
  return found;
}

static void skip(struct contents *rest, size_t count) {
  count = count < rest->size ? count : rest->size;
  *rest = (struct contents){rest->bytes + count, rest->size - count};
}

static bool has_unlinked_section(struct contents rest) {
  for (; skip_to(&rest, ".llvm.offloading"); skip(&rest, 1))
    if (!contents_start_with(rest, ".llvm.offloading.relocatable")) // which -r has finished
      return true;
  return false;
}

static void list_images(struct contents rest, struct device_code *found) {
  for (; skip_to(&rest, OFFLOAD_BINARY_MAGIC); skip(&rest, 1)) {
    struct offload_binary binary;
    for (size_t i = 0; (i == 0 || i < binary.image_count) &&
                       offload_binary_unwrap(rest.bytes, rest.size, i, &binary) == STATUS_OK;
         i++)
      if (!binary.is_openmp)
        found->is_not_openmp = true;
      else if (binary.is_bitcode && *binary.arch && !words_have(&found->archs, binary.arch))
        words_add(&found->archs, format("%s", binary.arch));
  }
}

// The member "//" lists the files, each followed by "/\n". Only the index can come before it.
static void search_thin_archive(const char *path, struct contents rest, struct device_code *found) {
  if (!skip_to(&rest, "//              ") || rest.size < sizeof(struct ar_hdr))
    return;
  const struct ar_hdr *header = (const struct ar_hdr *)rest.bytes;
  size_t size = strtoul(format("%.*s", (int)sizeof header->ar_size, header->ar_size), NULL, 10);
  skip(&rest, sizeof *header);
  rest.size = size < rest.size ? size : rest.size;
  for (const char *name = rest.bytes; skip_to(&rest, "/\n"); skip(&rest, 2), name = rest.bytes) {
    const char *member = format("%.*s", (int)(rest.bytes - name), name);
    find_device_code(member[0] == '/' ? member : format("%s/%s", folder_of(path), member), found);
  }
}

// A command line names other files too, such as the map of an earlier link.
static bool is_object_or_archive(struct contents file) {
  if (contents_start_with(file, ELFMAG))
    return file.size >= sizeof(Elf64_Ehdr) && ((const Elf64_Ehdr *)file.bytes)->e_type == ET_REL;
  return contents_start_with(file, ARMAG) || contents_start_with(file, "BC\xc0\xde");
}

void find_device_code(const char *path, struct device_code *found) {
  struct contents file;
  if (!path || !map_file(path, &file))
    return;
  if (contents_start_with(file, THIN_ARCHIVE_MAGIC)) {
    search_thin_archive(path, file, found);
  } else if (is_object_or_archive(file) && has_unlinked_section(file)) {
    found->is_present = true;
    found->is_sanitized |=
        memmem(file.bytes, file.size, SANITIZED_MARK, strlen(SANITIZED_MARK)) != NULL;
    list_images(file, found);
  }
  unmap_file(file);
}

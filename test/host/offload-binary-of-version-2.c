// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program runs from an offload binary of version 2, in which its image is the second of two.
// RUN: %compile -D_GNU_SOURCE -Wl,--wrap=__tgt_register_lib -I%root/libomptarget && %t
// REQUIRES: amdgpu
#include "check.h"
#include "support/clang_abi.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  uint16_t image_kind, offload_kind;
  uint32_t flags;
  uint64_t strings, string_count, image, image_size;
};

struct binary {
  unsigned char magic[4];
  uint32_t version;
  uint64_t size, first_entry, entry_count;
  struct entry entries[2];
  struct {
    uint64_t key, value, value_size;
  } strings[2];
  char text[16];
  char images[];
};

void __real___tgt_register_lib(struct library_descriptor *library);

void __wrap___tgt_register_lib(struct library_descriptor *library) {
  static struct embedded_image wrapped;
  wrapped = library->images[0];
  const char *elf = memmem(wrapped.start, wrapped.end - wrapped.start, ELFMAG, SELFMAG);
  size_t size = wrapped.end - elf, room = (size + 15) / 16 * 16;
  struct binary *binary = calloc(1, sizeof *binary + (2 * room));
  uint64_t text = offsetof(struct binary, text), first = offsetof(struct binary, images);
  *binary = (struct binary){{0x10, 0xff, 0x10, 0xad},
                            2,
                            first + (2 * room),
                            offsetof(struct binary, entries),
                            2,
                            .strings = {{text, text + 5, 1}, {text + 7, text + 5, 1}},
                            .text = "arch\0x\0triple"};
  for (int i = 0; i < 2; i++) {
    binary->entries[i] =
        (struct entry){1, 1, 0, offsetof(struct binary, strings), 2, first + (i * room), size};
    memcpy(binary->images + (i * room), elf, size);
  }
  ((Elf64_Ehdr *)binary->images)->e_machine = EM_MIPS;
  wrapped.start = (char *)binary;
  wrapped.end = wrapped.start + binary->size;
  static struct library_descriptor copy;
  copy = *library;
  copy.images = &wrapped;
  __real___tgt_register_lib(&copy);
}

int main(void) { return finish_on_device(); }

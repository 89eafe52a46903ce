// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A cubin as a file: the architecture that it is for, and its kernels. Nothing here needs a driver.
#ifndef OMPWAVE_CUBIN_H
#define OMPWAVE_CUBIN_H

#include "common/elf_image.h"
#include "plugin.h"

struct cubin {
  struct elf_image elf;
  char target[16];
  // For each symbol. Only registers, scratch and dynamic stacks are filled in.
  struct kernel_resources *resources;
};

enum status cubin_open(struct cubin *cubin, struct image_bytes bytes);
void cubin_close(struct cubin *cubin);
bool cubin_kernel_at(const struct cubin *cubin, size_t index, struct elf_symbol *symbol);

enum status cuda_image_target(struct image_bytes image, char *target, size_t size);
int cuda_image_fit(const char *image_target, const char *device_target);
enum status cuda_list_kernels(struct image_bytes image, kernel_visitor *visit, void *context);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An AMD code object as a file: its version, its target ID and its kernels' metadata, as LLVM's
// AMDGPUUsage describes them. Nothing here needs ROCr.
#ifndef OMPWAVE_CODE_OBJECT_H
#define OMPWAVE_CODE_OBJECT_H

#include "common/elf_image.h"
#include "plugin.h"

// What a target ID follows in the name of an ISA, in metadata and in ROCr alike.
#define ISA_NAME_PREFIX "amdgcn-amd-amdhsa--"

struct kernel_metadata {
  char *name;
  struct kernel_resources resources;
  uint32_t kernarg_size;
  uint32_t argument_count; // without the implicit ones
  uint32_t argument_bytes; // where the last of those ends
};

struct code_object {
  struct elf_image elf;
  int version;
  char target[64];
  struct kernel_metadata *kernels; // sorted by name
  size_t kernel_count;
};

// Refuses a code object that ompwave cannot run on any device.
enum status code_object_open(struct code_object *object, struct image_bytes bytes);
void code_object_close(struct code_object *object);
const struct kernel_metadata *code_object_kernel(const struct code_object *object,
                                                 const char *name);
// The first release of ROCm whose runtime runs code objects of this one's version.
const char *code_object_least_rocm(const struct code_object *object);

enum status amdgpu_image_target(struct image_bytes image, char *target, size_t size);
enum status amdgpu_list_kernels(struct image_bytes image, kernel_visitor *visit, void *context);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No bytes make the readers of ELF files, code objects and cubins crash, leak or hang.
//
// REQUIRES: toolchain, simulator
// TIMEOUT: 900
// RUN: mkdir corpus
// RUN: %bare-clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -ffreestanding -O1 \
// RUN:   -Dsum_to=__ompwave_wait_for_thread %root/test/plugins/Inputs/kernels.c -o corpus/amd
// RUN: yaml2obj %root/test/plugins/Inputs/cubin.yaml -o corpus/cubin
// RUN: %if full %{ env FUZZ_RUNS=300000 %} %S/Inputs/fuzz.sh %bare-clang %s \
// RUN:   %root/plugins/{common/{elf_image,driver},cuda/cubin}.c \
// RUN:   %root/plugins/amdgpu/{call_graph,code_object,msgpack,target_id}.c -lelf
#include "Inputs/fuzz.h"
#include "amdgpu/call_graph.h"
#include "amdgpu/target_id.h"
#include "cuda/cubin.h"

static void look_up(void *elf, const char *name, const struct kernel_resources *resources) {
  (void)resources;
  const struct elf_image *image = elf;
  struct elf_symbol symbol;
  if (elf_image_find_symbol(image, name, &symbol))
    require(strcmp(symbol.name, name) == 0 &&
            (!symbol.bytes || lies_in(symbol.bytes, symbol.size, image->start, image->size)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct elf_image elf;
  if (!taken(elf_image_open(&elf, data, size)))
    return 0;
  uint64_t value = 0;
  taken(elf_image_read_global(&elf, "setting", &value, sizeof value));
  const char *undefined = elf_image_undefined_symbol(&elf);
  require(!undefined || strlen(undefined) < size);

  struct image_bytes bytes = {data, size};
  struct code_object object;
  if (taken(code_object_open(&object, bytes))) {
    require(taken(follow_calls(&object)));
    code_object_close(&object);
  }
  char target[64];
  if (taken(amdgpu_image_target(bytes, target, sizeof target))) {
    require(amdgpu_image_fit(target, target) > 0);
    require(taken(amdgpu_list_kernels(bytes, look_up, &elf)));
  }
  if (taken(cuda_image_target(bytes, target, sizeof target))) {
    require(cuda_image_fit(target, "sm_90") >= 0);
    require(taken(cuda_list_kernels(bytes, look_up, &elf)));
  }
  elf_image_close(&elf);
  return 0;
}

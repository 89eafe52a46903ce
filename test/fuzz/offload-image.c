// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No bytes make the parser of offload wrappers read outside them, or point outside them.
//
// REQUIRES: toolchain, simulator
// TIMEOUT: 900
// RUN: mkdir corpus && printf '\177ELF' > image
// RUN: llvm-offload-binary --image=file=image,triple=amdgcn-amd-amdhsa,arch=gfx90a -o corpus/seed
// RUN: %if full %{ env FUZZ_RUNS=300000 %} %S/Inputs/fuzz.sh %bare-clang %s \
// RUN:   %root/libomptarget/images/offload_binary.c
#include "Inputs/fuzz.h"
#include "images/offload_binary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct offload_binary binary;
  if (taken(offload_binary_parse(data, size, size % 2, &binary))) {
    require(binary.size <= size && lies_in(binary.image, binary.image_size, data, binary.size));
    require(strlen(binary.triple) <= size && strlen(binary.arch) <= size);
  }
  return 0;
}

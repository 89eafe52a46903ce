// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A truncated, foreign or too new image is refused by name, by the program and by ompwave-info.
//
// REQUIRES: amdgpu, toolchain
// RUN: %compile && %t
// RUN: refused() { %python %root/test/plugins/Inputs/patch.py %t bad $2 $3 && \
// RUN:   %S/Inputs/exit-status.sh ./bad | FileCheck %s --check-prefixes=$1,STOPS && \
// RUN:   not ompwave-info bad | FileCheck %s --check-prefix=$1; }
//
// RUN: refused SECTIONS elf+40 ffffff00
// SECTIONS: the ELF file is truncated: the section table
// RUN: refused MAGIC elf+0 4d5a
// MAGIC: the offload image is foreign: it is no ELF file
// RUN: refused MACHINE elf+18 3e00
// MACHINE: ELF machine 62
// RUN: refused CLASS elf+4 01
// CLASS: it is not a 64-bit little-endian ELF file
// RUN: refused MESA elf+7 42
// MESA: the code object is not built for amdhsa
// RUN: refused OLD elf+8 02
// OLD: code object version 4 is too old
// RUN: refused METADATA text:amdhsa.kernels 78
// METADATA: the code object's metadata is damaged
// RUN: refused NEW elf+8 05
// NEW: code object version 7 is too new: ompwave runs versions 5 and 6
// STOPS-SAME: stopping, since OMP_TARGET_OFFLOAD is mandatory
// STOPS-NEXT: exit 1
//
// RUN: env -u OMP_TARGET_OFFLOAD %S/Inputs/exit-status.sh ./bad | \
// RUN:   FileCheck %s --check-prefixes=NEW,FALLS-BACK
// FALLS-BACK-SAME: running on the host instead
// FALLS-BACK-NEXT: exit 2
//
// RUN: wrapper() { %python %root/test/plugins/Inputs/patch.py %t bad wrapper+$2 $3 && \
// RUN:   not ompwave-info bad | FileCheck %s --check-prefix=$1; }
// RUN: wrapper FORMAT 4 09
// FORMAT: the offload image has format version 9, too new
// RUN: wrapper SHORT 8 ffffff00
// SHORT: the offload image is truncated: it has {{[0-9]+}} of its 16777215 bytes
//
// RUN: %bare-clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -mwavefrontsize64 -nogpulib \
// RUN:   -ffreestanding %root/test/plugins/Inputs/kernels.c -o wide
// RUN: not ompwave-info wide | FileCheck %s --check-prefix=WAVE
// WAVE: is built for waves of 64 lanes, but the device library for gfx1100 has 32
//
// RUN: echo 'extern int lost __attribute__((visibility("default"))); \
// RUN:   __attribute__((amdgpu_kernel)) void kernel(void) { lost = 1; }' | \
// RUN:   %bare-clang --target=amdgcn-amd-amdhsa -mcpu=%arch -nogpulib -c -x c - -o lost.o
// RUN: %clang-bin/ld.lld -shared lost.o -o lost
// RUN: not ompwave-info lost | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: will not run: the code object uses 'lost', which it does not define
#include <omp.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(on_host)
  on_host = omp_is_initial_device();
  return 2 * on_host;
}

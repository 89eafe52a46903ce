// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Damaged, foreign and too new device code is refused by name, and the program goes on on the host.
// The program damages its own image as it registers it.
//
// RUN: %compile -D_GNU_SOURCE -Wl,--wrap=__tgt_register_lib,--wrap=__tgt_target_kernel -I%root/libomptarget
// RUN: env DAMAGE=none %t | FileCheck %s --check-prefix=NONE
// RUN: not env DAMAGE=version %t 2>&1 | FileCheck %s --check-prefix=VERSION
// RUN: not env DAMAGE=truncated %t 2>&1 | FileCheck %s --check-prefix=TRUNCATED
// RUN: unset OMP_TARGET_OFFLOAD
// RUN: env DAMAGE=truncated %t 2>&1 | FileCheck %s --check-prefixes=TRUNCATED,CHECK
// RUN: env DAMAGE=text %t 2>&1 | FileCheck %s --check-prefixes=TEXT,CHECK
// RUN: env DAMAGE=bitcode %t 2>&1 | FileCheck %s --check-prefixes=BITCODE,CHECK
// RUN: env DAMAGE=wrapper %t 2>&1 | FileCheck %s --check-prefixes=WRAPPER,CHECK
// RUN: env DAMAGE=machine %t 2>&1 | FileCheck %s --check-prefixes=MACHINE,CHECK
// RUN: env DAMAGE=mode %t 2>&1 | FileCheck %s --check-prefixes=MODE,CHECK
// RUN: env DAMAGE=entries %t 2>&1 | FileCheck %s --check-prefixes=ENTRIES,CHECK
// RUN: %if amdgpu %{ env DAMAGE=abi %t 2>&1 | FileCheck %s --check-prefixes=ABI,CHECK %}
// TIDY: -D_GNU_SOURCE -I.
//
// NONE: on the device
// VERSION: ompwave: a target region has kernel arguments of version 9, and this ompwave reads version 3
// TRUNCATED: ompwave: {{.*}}.tmp: the ELF file is truncated
// TEXT: ompwave: {{.*}}: the offload image is foreign: it is no ELF file
// BITCODE: ompwave: {{.*}}: the offload image is LLVM bitcode
// WRAPPER: ompwave: {{.*}}: the offload image has format version 7, too new
// MACHINE: ompwave: {{.*}} was built for a foreign processor (ELF machine 62), but device 0 is
// MODE: ompwave: cannot run kernel __omp_offloading_{{.*}}: it has execution mode 8
// ENTRIES: ompwave: {{.*}}: the table of offload entries is truncated
// ABI: ompwave: {{.*}}code object version 11
// CHECK-SAME: running on the host instead
// CHECK-NEXT: on the host
#include "support/clang_abi.h"

#include <elf.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool wanted(const char *damage) {
  const char *name = getenv("DAMAGE");
  return name && strcmp(name, damage) == 0;
}

static void damage_image(char *start, char **end) {
  char *elf = memmem(start, *end - start, ELFMAG, SELFMAG);
  // The least and the most threads in the kernel's environment, which follow its mode.
  char *threads = memmem(start, *end - start, (int[]){1, 77}, 2 * sizeof(int));
  if (wanted("truncated"))
    *end -= (*end - start) / 2;
  if (wanted("text"))
    memcpy(start, "text", 5);
  if (wanted("bitcode"))
    memcpy(start, "BC\xc0\xde", 5);
  if (wanted("wrapper"))
    memcpy(start, "\x10\xff\x10\xad\x07\0\0", 8);
  if (wanted("machine"))
    ((Elf64_Ehdr *)elf)->e_machine = EM_X86_64;
  if (wanted("abi"))
    elf[EI_ABIVERSION] = 9;
  if (wanted("mode"))
    threads[-2] = 8;
}

void __real___tgt_register_lib(const struct library_descriptor *descriptor);
void __wrap___tgt_register_lib(const struct library_descriptor *original) {
  static struct library_descriptor descriptor;
  static struct embedded_image image;
  size_t size = original->images->end - original->images->start;
  char *start = memcpy(malloc(size), original->images->start, size), *end = start + size;
  damage_image(start, &end);
  image = (struct embedded_image){start, end, original->entries_start, original->entries_end};
  descriptor = *original;
  descriptor.images = &image;
  descriptor.entries_end -= wanted("entries");
  __real___tgt_register_lib(&descriptor);
}

int __real___tgt_target_kernel(void *ident, long device, int teams, int threads, void *region,
                               struct kernel_arguments *arguments);
int __wrap___tgt_target_kernel(void *ident, long device, int teams, int threads, void *region,
                               struct kernel_arguments *arguments) {
  if (wanted("version"))
    arguments->version = 9;
  return __real___tgt_target_kernel(ident, device, teams, threads, region, arguments);
}

int main(void) {
  int on_host = 0;
#pragma omp target parallel num_threads(77) map(on_host)
  if (omp_get_thread_num() == 0)
    on_host = omp_is_initial_device();
  printf("on the %s\n", on_host ? "host" : "device");
  return 0;
}

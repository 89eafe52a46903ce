// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that links HIP has ROCr and the real libhsakmt before anything can ask for this
// library. So when this one is loaded, it points ROCr's imports at itself. Otherwise its SONAME is
// enough.
#include "support/basics.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

// The dynamic linker has added the library's base to the addresses here.
static uint64_t dynamic_entry(const struct link_map *library, int64_t tag) {
  const Elf64_Dyn *each = library->l_ld;
  while (each->d_tag != tag && each->d_tag != DT_NULL)
    each++;
  return each->d_un.d_val;
}

static void rebind(const struct link_map *rocr, void *self, int64_t table_tag, int64_t bytes_tag) {
  const Elf64_Sym *symbols = as_pointer(dynamic_entry(rocr, DT_SYMTAB));
  const char *names = as_pointer(dynamic_entry(rocr, DT_STRTAB));
  const Elf64_Rela *table = as_pointer(dynamic_entry(rocr, table_tag));
  for (size_t i = 0; i < dynamic_entry(rocr, bytes_tag) / sizeof *table; i++) {
    const char *name = names + symbols[ELF64_R_SYM(table[i].r_info)].st_name;
    bool is_drivers = strstr(name, "hsaKmt") == name || strstr(name, "amdgpu_") == name;
    void *function = is_drivers ? dlsym(self, name) : NULL;
    uint64_t slot = rocr->l_addr + table[i].r_offset;
    if (function &&
        !mprotect(as_pointer(slot - slot % PAGE_BYTES), PAGE_BYTES, PROT_READ | PROT_WRITE))
      *(void **)as_pointer(slot) = function;
  }
}

__attribute__((constructor)) static void take_over(void) {
  void *rocr = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
  struct link_map *library;
  Dl_info info;
  if (!rocr || dlinfo(rocr, RTLD_DI_LINKMAP, (void *)&library) || !dladdr((void *)rebind, &info))
    return;
  void *self = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  rebind(library, self, DT_JMPREL, DT_PLTRELSZ);
  rebind(library, self, DT_RELA, DT_RELASZ);
}

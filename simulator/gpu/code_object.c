// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The loader: checks an ELF file against a GPU, places its segments and relocates them.
#include "gpu/code_object.h"

#include "gpu/front_end.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <gelf.h>
#include <pthread.h>
#include <stdlib.h>

#define DESCRIPTOR_SUFFIX ".kd"

// AMDGPUUsage, "ELF Code Object".
enum { OS_ABI_HSA = 64, ABI_VERSION_4 = 2, ABI_VERSION_6 = 4 };
enum { MACHINE_MASK = 0xff, XNACK_SHIFT = 8, SRAMECC_SHIFT = 10 };
enum { FEATURE_OFF = 2, FEATURE_ON = 3 };
enum { ABS32_LO = 1, ABS32_HI = 2, ABS64 = 3, ABS32 = 6, RELATIVE64 = 13 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, code_object) objects; // guarded by lock

static hsa_status_t malformed(const char *why) {
  say("cannot load a code object: %s", why);
  return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
}

static bool feature_fits(unsigned flags, unsigned shift, bool on) {
  return (flags >> shift & 3) != (on ? FEATURE_OFF : FEATURE_ON);
}

static hsa_status_t check_header(const code_object *object) {
  const Elf64_Ehdr *header = elf64_getehdr(object->elf);
  if (!header || header->e_machine != EM_AMDGPU || header->e_ident[EI_OSABI] != OS_ABI_HSA)
    return malformed("it is no ELF file for AMD HSA");
  if (header->e_type != ET_DYN)
    return malformed("it is not linked");
  if (header->e_ident[EI_ABIVERSION] < ABI_VERSION_4 ||
      header->e_ident[EI_ABIVERSION] > ABI_VERSION_6)
    return malformed("its version is not 4, 5 or 6");
  const agent *gpu = object->gpu;
  unsigned built_for = header->e_flags & MACHINE_MASK;
  if (built_for != gpu->chip->elf_machine &&
      (!built_for || built_for != gpu->chip->generic_elf_machine)) {
    say("cannot load a code object for %s on %s", chip_name_of_machine(built_for), gpu->target_id);
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  }
  if (!feature_fits(header->e_flags, XNACK_SHIFT, gpu->xnack) ||
      !feature_fits(header->e_flags, SRAMECC_SHIFT, gpu->sramecc)) {
    say("cannot load a code object on %s: it needs another xnack or sramecc", gpu->target_id);
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  }
  return HSA_STATUS_SUCCESS;
}

static bool fits(uint64_t offset, uint64_t bytes, uint64_t limit) {
  return offset <= limit && bytes <= limit - offset;
}

static hsa_status_t place_segments(code_object *object, size_t file_bytes) {
  size_t count;
  const Elf64_Phdr *segments = elf64_getphdr(object->elf);
  if (!segments || elf_getphdrnum(object->elf, &count))
    return malformed("it has no segments");
  for (const Elf64_Phdr *each = segments; each < segments + count; each++) {
    if (each->p_type != PT_LOAD)
      continue;
    if (!fits(each->p_offset, each->p_filesz, file_bytes) || each->p_filesz > each->p_memsz ||
        !fits(each->p_vaddr, each->p_memsz, ZONE_BYTES))
      return malformed("a segment lies outside the file");
    object->bytes = MAX(object->bytes, roundup(each->p_vaddr + each->p_memsz, PAGE_BYTES));
  }
  if (!object->bytes)
    return malformed("it has no segments");
  object->base = region_create((region){.bytes = object->bytes,
                                        .kind = REGION_CODE,
                                        .owner = object->gpu,
                                        .accessible = agent_bit(object->gpu)});
  if (!object->base)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  zone_release(object->base, object->bytes); // leaves zeros, at no cost for a large .bss
  for (const Elf64_Phdr *each = segments; each < segments + count; each++) {
    if (each->p_type == PT_LOAD)
      memcpy(zone_storage(object->base + each->p_vaddr), object->file + each->p_offset,
             each->p_filesz);
  }
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t relocate(const code_object *object, const GElf_Rela *entry, Elf_Scn *table) {
  unsigned type = GELF_R_TYPE(entry->r_info);
  uint64_t value = object->base + (uint64_t)entry->r_addend;
  if (type != RELATIVE64) {
    GElf_Sym target;
    if (!gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(entry->r_info), &target))
      return malformed("a relocation has no symbol");
    if (target.st_shndx == SHN_UNDEF) {
      const char *name = elf_strptr(object->elf, elf64_getshdr(table)->sh_link, target.st_name);
      say("cannot load a code object: '%s' is undefined", name ? name : "");
      return HSA_STATUS_ERROR_VARIABLE_UNDEFINED;
    }
    value += target.st_value - (target.st_shndx == SHN_ABS ? object->base : 0);
  }
  bool wide = type == ABS64 || type == RELATIVE64;
  if (!wide && type != ABS32 && type != ABS32_LO && type != ABS32_HI)
    return malformed("a relocation has an unknown type");
  size_t bytes = wide ? sizeof(uint64_t) : sizeof(uint32_t);
  if (!fits(entry->r_offset, bytes, object->bytes))
    return malformed("a relocation lies outside the segments");
  value >>= type == ABS32_HI ? 32 : 0;
  memcpy(zone_storage(object->base + entry->r_offset), &value, bytes);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t relocate_all(const code_object *object) {
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
    const Elf64_Shdr *header = elf64_getshdr(section);
    if (!header || header->sh_type != SHT_RELA || !(header->sh_flags & SHF_ALLOC))
      continue;
    GElf_Rela entry;
    for (int i = 0; !status && gelf_getrela(elf_getdata(section, NULL), i, &entry); i++)
      status = relocate(object, &entry, elf_getscn(object->elf, header->sh_link));
  }
  return status;
}

void code_object_visit_symbols(const code_object *object, unsigned table_type, symbol_visitor visit,
                               void *closure) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
    const Elf64_Shdr *header = elf64_getshdr(section);
    if (!header || header->sh_type != table_type)
      continue;
    GElf_Sym each;
    for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &each); i++) {
      const char *name = elf_strptr(object->elf, header->sh_link, each.st_name);
      if (name && each.st_shndx != SHN_UNDEF && !visit(&each, name, closure))
        return;
    }
  }
}

// Counts the symbol, and keeps it once there is an array.
static bool collect_symbol(const Elf64_Sym *each, const char *name, void *closure) {
  code_object *object = closure;
  if (ELF64_ST_TYPE(each->st_info) != STT_OBJECT || ELF64_ST_BIND(each->st_info) == STB_LOCAL ||
      !fits(each->st_value, each->st_size, object->bytes))
    return true;
  const char *suffix = strrchr(name, '.');
  bool is_kernel =
      suffix && !strcmp(suffix, DESCRIPTOR_SUFFIX) && each->st_size == sizeof(kernel_descriptor);
  if (object->symbols)
    object->symbols[object->symbol_count] =
        (symbol){name, object->base + each->st_value, each->st_size, is_kernel, object};
  object->symbol_count++;
  return true;
}

static int compare_symbols(const void *left, const void *right) {
  const symbol *a = left;
  const symbol *b = right;
  return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                  : a->is_kernel - b->is_kernel;
}

static void collect_symbols(code_object *object) {
  code_object_visit_symbols(object, SHT_DYNSYM, collect_symbol, object);
  object->symbols = allocate(object->symbol_count * sizeof(symbol));
  object->symbol_count = 0;
  code_object_visit_symbols(object, SHT_DYNSYM, collect_symbol, object);
  qsort(object->symbols, object->symbol_count, sizeof(symbol), compare_symbols);
}

static void find_text(code_object *object) {
  GElf_Phdr each;
  for (int i = 0; gelf_getphdr(object->elf, i, &each); i++)
    if (each.p_type == PT_LOAD && (each.p_flags & PF_X) &&
        fits(each.p_vaddr, each.p_memsz, object->bytes)) {
      object->text_start = object->base + each.p_vaddr;
      object->text_bytes = each.p_memsz;
    }
}

static hsa_status_t prepare_code(code_object *object) {
  if (object->elf)
    find_text(object);
  if (!object->text_bytes)
    return HSA_STATUS_SUCCESS;
  if (zone_expose_code(object->text_start, object->text_bytes))
    object->code =
        isa_code_create(&object->gpu->isa, as_pointer(object->text_start), object->text_bytes);
  return object->code ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

static void destroy(code_object *object) {
  if (object->code)
    isa_code_destroy(object->code);
  if (object->text_bytes)
    zone_hide_code(object->text_start, object->text_bytes);
  if (!object->adopted)
    region_destroy(object->base, REGION_CODE);
  elf_end(object->elf);
  free(object->inspection);
  free(object->symbols);
  free(object->file);
  free(object);
}

static void publish(code_object *object) {
  pthread_mutex_lock(&lock);
  LIST_INSERT_HEAD(&objects, object, link);
  pthread_mutex_unlock(&lock);
}

hsa_status_t code_object_load(const agent *gpu, const void *file, size_t bytes,
                              code_object **loaded) {
  code_object *object = allocate(sizeof *object);
  object->gpu = gpu;
  object->references = 1;
  object->file = memcpy(allocate(bytes), file, bytes);
  elf_version(EV_CURRENT);
  object->elf = elf_memory(object->file, bytes);
  hsa_status_t status;
  if ((status = check_header(object)) || (status = place_segments(object, bytes)) ||
      (status = relocate_all(object)) || (status = prepare_code(object))) {
    destroy(object);
    return status;
  }
  collect_symbols(object);
  publish(object);
  *loaded = object;
  return HSA_STATUS_SUCCESS;
}

static void invent_symbols(code_object *object) {
  object->symbol_count = object->bytes / sizeof(kernel_descriptor);
  object->symbols = allocate(object->symbol_count * sizeof(symbol));
  for (size_t i = 0; i < object->symbol_count; i++)
    object->symbols[i] =
        (symbol){"(no name)" DESCRIPTOR_SUFFIX, object->base + i * sizeof(kernel_descriptor),
                 sizeof(kernel_descriptor), true, object};
}

code_object *code_object_adopt(const agent *gpu, uint64_t base, uint64_t bytes, char *file,
                               size_t file_bytes) {
  code_object *object = allocate(sizeof *object);
  *object = (code_object){
      gpu, base, bytes, .file = file, .adopted = true, .frozen = true, .references = 1};
  if (file) {
    elf_version(EV_CURRENT);
    object->elf = elf_memory(file, file_bytes);
    collect_symbols(object);
  } else {
    object->text_start = base;
    object->text_bytes = bytes;
    invent_symbols(object);
  }
  prepare_code(object); // a kernel with no code is refused
  publish(object);
  return object;
}

static code_object *acquire_known(const agent *gpu, uint64_t address) {
  pthread_mutex_lock(&lock);
  code_object *each;
  LIST_FOREACH(each, &objects, link) {
    if (each->gpu == gpu && each->frozen && address - each->base < each->bytes) {
      each->references++;
      break;
    }
  }
  pthread_mutex_unlock(&lock);
  return each;
}

code_object *code_object_acquire(const agent *gpu, uint64_t address) {
  code_object *found = acquire_known(gpu, address);
  if (found || !front_end->find_code)
    return found;
  front_end->find_code(gpu, address);
  return acquire_known(gpu, address);
}

void code_object_release(code_object *object) {
  pthread_mutex_lock(&lock);
  bool last = !--object->references;
  if (last)
    LIST_REMOVE(object, link);
  pthread_mutex_unlock(&lock);
  if (last)
    destroy(object);
}

const symbol *code_object_kernel_at(const code_object *object, uint64_t address) {
  return bsearch(&(symbol){.address = address, .is_kernel = true}, object->symbols,
                 object->symbol_count, sizeof(symbol), compare_symbols);
}

kernel_descriptor kernel_read_descriptor(const symbol *kernel) {
  kernel_descriptor descriptor;
  memcpy(&descriptor, zone_storage(kernel->address), sizeof descriptor);
  // The hardware does not read this, and ROCr's own kernels have an older field in its place.
  if (!kernel->object->elf)
    descriptor.kernarg_bytes = 0;
  return descriptor;
}

int kernel_name_length(const symbol *kernel) {
  return (int)(strlen(kernel->name) - strlen(DESCRIPTOR_SUFFIX));
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads a cubin's header, in the forms of CUDA 12 and 13, and the attributes that ptxas records.
#include "cubin.h"

#include "common/driver.h"
#include "ompwave/grid_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  ABI_CUDA_12 = 7, // also that of earlier releases
  ABI_CUDA_13 = 8,
  FLAG_EXACT_CHIP_CUDA_12 = 0x800, // the "a" of sm_90a
  FLAG_EXACT_CHIP_CUDA_13 = 0x8,
  SYMBOL_IS_KERNEL = 0x10, // in st_other
};

// The sections .nv.info, .nv.info.KERNEL and .nv.compat are lists of these. `value` is the size of
// the words that follow if the format is FORMAT_SIZED.
struct attribute {
  uint8_t format, name;
  uint16_t value;
  uint32_t words[3];
};

enum {
  FORMAT_SIZED = 4,
  COMPAT_EXACT_CHIP = 0x09,
  INFO_MAX_THREADS = 0x05,    // x, y, z
  INFO_FRAME_SIZE = 0x11,     // symbol, bytes
  INFO_STACK_SIZE = 0x12,     // symbol, bytes with its callees' or all ones
  INFO_REGISTER_COUNT = 0x2f, // symbol, count
};

struct attribute_list {
  const void *next;
  size_t size;
};

static struct attribute_list attributes_in(const struct cubin *cubin, const char *section) {
  struct attribute_list list = {0};
  if (!elf_image_find_section(&cubin->elf, section, &list.next, &list.size) || !list.next)
    list.size = 0;
  return list;
}

static bool next_attribute(struct attribute_list *list, struct attribute *attribute) {
  size_t size = offsetof(struct attribute, words);
  if (list->size < size)
    return false;
  *attribute = (struct attribute){0};
  memcpy(attribute, list->next, size);
  if (attribute->format == FORMAT_SIZED)
    size += attribute->value;
  if (list->size < size)
    return false;
  memcpy(attribute, list->next, size < sizeof *attribute ? size : sizeof *attribute);
  list->next = (const char *)list->next + size;
  list->size -= size;
  return true;
}

static bool find_attribute(struct attribute_list list, uint8_t name, struct attribute *attribute) {
  while (next_attribute(&list, attribute))
    if (attribute->name == name)
      return true;
  return false;
}

static enum status read_header(struct cubin *cubin) {
  const GElf_Ehdr *header = &cubin->elf.header;
  if (header->e_machine != EM_CUDA)
    return fail("it is not a cubin (its ELF machine is %u)", header->e_machine);
  int abi = header->e_ident[EI_ABIVERSION];
  if (abi != ABI_CUDA_12 && abi != ABI_CUDA_13)
    return fail("cubin ABI version %d is too %s: ompwave runs versions %d and %d (CUDA 12 and 13)",
                abi, abi < ABI_CUDA_12 ? "old" : "new", ABI_CUDA_12, ABI_CUDA_13);
  if (header->e_type != ET_EXEC)
    return fail("the cubin has not been linked (its ELF type is %u)", header->e_type);
  uint32_t flags = header->e_flags;
  struct attribute attribute;
  bool exact = flags & (abi == ABI_CUDA_12 ? FLAG_EXACT_CHIP_CUDA_12 : FLAG_EXACT_CHIP_CUDA_13) ||
               (find_attribute(attributes_in(cubin, ".nv.compat"), COMPAT_EXACT_CHIP, &attribute) &&
                attribute.value);
  snprintf(cubin->target, sizeof cubin->target, "sm_%u%s",
           (abi == ABI_CUDA_12 ? flags : flags >> 8) & 0xff, exact ? "a" : "");
  return STATUS_OK;
}

static enum status read_resources(struct cubin *cubin) {
  cubin->resources = calloc(cubin->elf.symbol_count + 1, sizeof *cubin->resources);
  if (!cubin->resources)
    return out_of_host_memory();
  struct attribute_list list = attributes_in(cubin, ".nv.info");
  for (struct attribute attribute; next_attribute(&list, &attribute);) {
    if (attribute.words[0] >= cubin->elf.symbol_count)
      continue;
    struct kernel_resources *resources = &cubin->resources[attribute.words[0]];
    uint32_t value = attribute.words[1];
    if (attribute.name == INFO_REGISTER_COUNT)
      resources->vector_registers = value;
    else if (attribute.name == INFO_STACK_SIZE && value == UINT32_MAX)
      resources->dynamic_stack = true;
    else if ((attribute.name == INFO_STACK_SIZE || attribute.name == INFO_FRAME_SIZE) &&
             value > resources->scratch_bytes)
      resources->scratch_bytes = value;
  }
  return STATUS_OK;
}

enum status cubin_open(struct cubin *cubin, struct image_bytes bytes) {
  *cubin = (struct cubin){0};
  TRY(elf_image_open(&cubin->elf, bytes.start, bytes.size));
  enum status status = read_header(cubin);
  if (status == STATUS_OK)
    status = read_resources(cubin);
  if (status != STATUS_OK)
    cubin_close(cubin);
  return status;
}

void cubin_close(struct cubin *cubin) {
  free(cubin->resources);
  elf_image_close(&cubin->elf);
  *cubin = (struct cubin){0};
}

bool cubin_kernel_at(const struct cubin *cubin, size_t index, struct elf_symbol *symbol) {
  return elf_image_symbol_at(&cubin->elf, index, symbol) && symbol->type == STT_FUNC &&
         (symbol->other & SYMBOL_IS_KERNEL);
}

enum status cuda_image_target(struct image_bytes image, char *target, size_t size) {
  struct cubin cubin;
  TRY(cubin_open(&cubin, image));
  snprintf(target, size, "%s", cubin.target);
  cubin_close(&cubin);
  return STATUS_OK;
}

// The 90 of "sm_90a", or 0 for another vendor's target.
static long capability_of(const char *target, char **suffix) {
  return strncmp(target, "sm_", 3) == 0 ? strtol(target + 3, suffix, 10) : 0;
}

// Machine code runs on the chips of its major version whose minor one is no less.
int cuda_image_fit(const char *image_target, const char *device_target) {
  char *suffix = NULL;
  long image = capability_of(image_target, &suffix), device = capability_of(device_target, NULL);
  if (image <= 0 || image / 10 != device / 10 || image > device)
    return 0;
  bool exact = *suffix == 'a';
  return exact && image != device ? 0 : 1 + (int)(image % 10) + exact;
}

// A kernel's LDS and its bound on threads are in sections named after it.
static enum status read_own_sections(const struct cubin *cubin, const char *kernel,
                                     struct kernel_resources *resources) {
  size_t length = sizeof ".nv.shared." + strlen(kernel);
  char *section = malloc(length);
  if (!section)
    return out_of_host_memory();
  const void *bytes = NULL;
  size_t size = 0;
  snprintf(section, length, ".nv.shared.%s", kernel);
  if (elf_image_find_section(&cubin->elf, section, &bytes, &size))
    resources->lds_bytes = (uint32_t)size;
  struct attribute bound;
  snprintf(section, length, ".nv.info.%s", kernel);
  if (find_attribute(attributes_in(cubin, section), INFO_MAX_THREADS, &bound))
    resources->max_threads = bound.words[0] * bound.words[1] * bound.words[2];
  free(section);
  return STATUS_OK;
}

enum status cuda_list_kernels(struct image_bytes image, kernel_visitor *visit, void *context) {
  struct cubin cubin;
  TRY(cubin_open(&cubin, image));
  enum status status = STATUS_OK;
  for (size_t i = 0; i < cubin.elf.symbol_count && status == STATUS_OK; i++) {
    struct elf_symbol symbol;
    if (!cubin_kernel_at(&cubin, i, &symbol))
      continue;
    struct kernel_resources *resources = &cubin.resources[i];
    resources->wave_size = GRID_VALUE(GRID_NVPTX, GRID_WARP_SIZE);
    resources->max_threads = MAX_THREADS_PER_TEAM;
    status = read_own_sections(&cubin, symbol.name, resources);
    if (status == STATUS_OK)
      visit(context, symbol.name, resources);
  }
  cubin_close(&cubin);
  return status;
}

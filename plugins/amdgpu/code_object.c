// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads an AMD code object's header and its metadata note.
#include "code_object.h"

#include "common/driver.h"
#include "msgpack.h"
#include "target_id.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  OSABI_AMDGPU_HSA = 64,
  NOTE_AMDGPU_METADATA = 32,
  VERSION_OF_ABI_ZERO = 2, // EI_ABIVERSION counts from code object 2
  OLDEST_VERSION = 5,
  NEWEST_VERSION = 6,
};

const char *code_object_least_rocm(const struct code_object *object) {
  return object->version == OLDEST_VERSION ? "5.3" : "6.3";
}

static enum status check_header(struct code_object *object) {
  const GElf_Ehdr *header = &object->elf.header;
  if (header->e_machine != EM_AMDGPU)
    return fail("it is not an AMD GPU code object (its ELF machine is %u)", header->e_machine);
  if (header->e_ident[EI_OSABI] != OSABI_AMDGPU_HSA)
    return fail("the code object is not built for amdhsa (its OS ABI is %u)",
                header->e_ident[EI_OSABI]);
  object->version = header->e_ident[EI_ABIVERSION] + VERSION_OF_ABI_ZERO;
  if (object->version < OLDEST_VERSION || object->version > NEWEST_VERSION)
    return fail("code object version %d is too %s: ompwave runs versions %d and %d, so build with "
                "-mcode-object-version=%d",
                object->version, object->version < OLDEST_VERSION ? "old" : "new", OLDEST_VERSION,
                NEWEST_VERSION, OLDEST_VERSION);
  if (header->e_type != ET_DYN)
    return fail("the code object has not been linked (its ELF type is %u)", header->e_type);
  return STATUS_OK;
}

static bool find_metadata_in(Elf_Data *notes, struct msgpack *reader) {
  static const char owner[] = "AMDGPU";
  const unsigned char *bytes = notes->d_buf;
  GElf_Nhdr note;
  size_t name = 0, description = 0;
  for (size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &description));)
    if (note.n_type == NOTE_AMDGPU_METADATA && note.n_namesz == sizeof owner &&
        memcmp(bytes + name, owner, sizeof owner) == 0) {
      *reader = (struct msgpack){bytes + description, bytes + description + note.n_descsz, false};
      return true;
    }
  return false;
}

static enum status find_metadata(Elf *elf, struct msgpack *reader) {
  for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
    GElf_Shdr section;
    if (!gelf_getshdr(scn, &section) || section.sh_type != SHT_NOTE)
      continue;
    Elf_Data *notes = elf_getdata(scn, NULL);
    if (notes && find_metadata_in(notes, reader))
      return STATUS_OK;
  }
  return fail("the code object has no AMDGPU metadata note");
}

static void read_argument(struct msgpack *reader, struct kernel_metadata *kernel) {
  static const char implicit_prefix[] = "hidden_";
  uint32_t end = 0;
  bool implicit = false;
  for (size_t pairs = msgpack_map(reader); pairs; pairs--) {
    struct msgpack_string key = msgpack_string(reader);
    if (msgpack_equals(key, ".offset") || msgpack_equals(key, ".size")) {
      end += msgpack_number(reader);
    } else if (msgpack_equals(key, ".value_kind")) {
      struct msgpack_string kind = msgpack_string(reader);
      implicit = kind.length >= strlen(implicit_prefix) &&
                 memcmp(kind.text, implicit_prefix, strlen(implicit_prefix)) == 0;
    } else {
      msgpack_skip(reader);
    }
  }
  if (!implicit) {
    kernel->argument_count++;
    kernel->argument_bytes = end;
  }
}

// Skips the value unless it is one of these.
static void read_number(struct msgpack *reader, struct msgpack_string key,
                        struct kernel_metadata *kernel) {
  const struct {
    const char *key;
    uint32_t *field;
  } fields[] = {
      {".group_segment_fixed_size", &kernel->resources.lds_bytes},
      {".kernarg_segment_size", &kernel->kernarg_size},
      {".max_flat_workgroup_size", &kernel->resources.max_threads},
      {".private_segment_fixed_size", &kernel->resources.scratch_bytes},
      {".sgpr_count", &kernel->resources.scalar_registers},
      {".vgpr_count", &kernel->resources.vector_registers},
      {".wavefront_size", &kernel->resources.wave_size},
  };
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (msgpack_equals(key, fields[i].key)) {
      *fields[i].field = msgpack_number(reader);
      return;
    }
  msgpack_skip(reader);
}

static void read_kernel(struct msgpack *reader, struct kernel_metadata *kernel) {
  for (size_t pairs = msgpack_map(reader); pairs; pairs--) {
    struct msgpack_string key = msgpack_string(reader);
    if (msgpack_equals(key, ".uses_dynamic_stack")) {
      kernel->resources.dynamic_stack = msgpack_number(reader);
    } else if (msgpack_equals(key, ".name") && !kernel->name) {
      struct msgpack_string name = msgpack_string(reader);
      kernel->name = strndup(name.text, name.length);
    } else if (msgpack_equals(key, ".args")) {
      for (size_t count = msgpack_array(reader); count && !reader->failed; count--)
        read_argument(reader, kernel);
    } else {
      read_number(reader, key, kernel);
    }
  }
  if (!kernel->name || !kernel->resources.max_threads ||
      kernel->argument_bytes > kernel->kernarg_size)
    reader->failed = true;
}

static enum status read_kernels(struct msgpack *reader, struct code_object *object) {
  size_t count = msgpack_array(reader);
  object->kernels = calloc(count + 1, sizeof *object->kernels);
  if (!object->kernels)
    return out_of_host_memory();
  while (object->kernel_count < count && !reader->failed)
    read_kernel(reader, &object->kernels[object->kernel_count++]);
  return STATUS_OK;
}

// The triple before the target ends in an empty field, or from LLVM 23 on in "unknown".
static void read_target(struct msgpack *reader, struct code_object *object) {
  struct msgpack_string isa = msgpack_string(reader);
  const char *dash = isa.length ? memmem(isa.text, isa.length, "-gfx", strlen("-gfx")) : NULL;
  size_t length = dash ? (size_t)(isa.text + isa.length - dash - 1) : 0;
  if (dash && length < sizeof object->target)
    memcpy(object->target, dash + 1, length);
}

static int compare_kernels(const void *a, const void *b) {
  return strcmp(((const struct kernel_metadata *)a)->name,
                ((const struct kernel_metadata *)b)->name);
}

static enum status read_metadata(struct code_object *object) {
  struct msgpack reader = {0};
  TRY(find_metadata(object->elf.elf, &reader));
  for (size_t pairs = msgpack_map(&reader); pairs; pairs--) {
    struct msgpack_string key = msgpack_string(&reader);
    if (msgpack_equals(key, "amdhsa.kernels") && !object->kernels)
      TRY(read_kernels(&reader, object));
    else if (msgpack_equals(key, "amdhsa.target"))
      read_target(&reader, object);
    else
      msgpack_skip(&reader);
  }
  if (reader.failed || !object->kernels || !object->target[0])
    return fail("the code object's metadata is damaged");
  qsort(object->kernels, object->kernel_count, sizeof *object->kernels, compare_kernels);
  return STATUS_OK;
}

// A device library has its wave size built in, so with another size its results would be wrong.
static enum status check_wave_size(const struct code_object *object) {
  uint32_t expected = target_wave_size(object->target);
  for (size_t i = 0; i < object->kernel_count; i++) {
    const struct kernel_metadata *kernel = &object->kernels[i];
    if (kernel->resources.wave_size != expected)
      return fail("kernel %s is built for waves of %u lanes, but the device library for %s has "
                  "%u: build without -mwavefrontsize64",
                  kernel->name, kernel->resources.wave_size, object->target, expected);
  }
  return STATUS_OK;
}

static enum status read_code_object(struct code_object *object) {
  TRY(check_header(object));
  TRY(read_metadata(object));
  return check_wave_size(object);
}

enum status code_object_open(struct code_object *object, struct image_bytes bytes) {
  *object = (struct code_object){0};
  TRY(elf_image_open(&object->elf, bytes.start, bytes.size));
  enum status status = read_code_object(object);
  if (status != STATUS_OK)
    code_object_close(object);
  return status;
}

void code_object_close(struct code_object *object) {
  for (size_t i = 0; i < object->kernel_count; i++)
    free(object->kernels[i].name);
  free(object->kernels);
  elf_image_close(&object->elf);
  *object = (struct code_object){0};
}

const struct kernel_metadata *code_object_kernel(const struct code_object *object,
                                                 const char *name) {
  const struct kernel_metadata key = {.name = (char *)name};
  return bsearch(&key, object->kernels, object->kernel_count, sizeof key, compare_kernels);
}

enum status amdgpu_image_target(struct image_bytes image, char *target, size_t size) {
  struct code_object object;
  TRY(code_object_open(&object, image));
  snprintf(target, size, "%s", object.target);
  code_object_close(&object);
  return STATUS_OK;
}

enum status amdgpu_list_kernels(struct image_bytes image, kernel_visitor *visit, void *context) {
  struct code_object object;
  TRY(code_object_open(&object, image));
  for (size_t i = 0; i < object.kernel_count; i++)
    visit(context, object.kernels[i].name, &object.kernels[i].resources);
  code_object_close(&object);
  return STATUS_OK;
}

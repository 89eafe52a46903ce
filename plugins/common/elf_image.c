// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads device images with libelf. The bounds of every section and segment are checked at the
// open, because the drivers' loaders trust them.
#include "elf_image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool inside(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

static enum status check_extent(const struct elf_image *image, const char *what, uint64_t offset,
                                uint64_t size) {
  if (inside(offset, size, image->size))
    return STATUS_OK;
  return fail("the ELF file is truncated: %s of %lu bytes at offset %lu is outside its %zu bytes",
              what, size, offset, image->size);
}

static enum status damaged(const char *what) {
  return fail("the ELF file is damaged: its %s cannot be read", what);
}

static enum status check_identity(const unsigned char *start, size_t size) {
  if (size < SELFMAG || memcmp(start, ELFMAG, SELFMAG) != 0)
    return fail("it is not an ELF file");
  if (size < sizeof(Elf64_Ehdr))
    return fail("the ELF file is truncated: %zu bytes do not hold its header", size);
  if (start[EI_CLASS] != ELFCLASS64 || start[EI_DATA] != ELFDATA2LSB)
    return fail("it is not a 64-bit little-endian ELF file");
  return STATUS_OK;
}

static enum status check_segments(const struct elf_image *image) {
  const GElf_Ehdr *header = &image->header;
  if (header->e_phnum == 0)
    return STATUS_OK;
  TRY(check_extent(image, "the segment table", header->e_phoff,
                   header->e_phnum * sizeof(Elf64_Phdr)));
  for (int i = 0; i < header->e_phnum; i++) {
    GElf_Phdr segment;
    if (!gelf_getphdr(image->elf, i, &segment))
      return damaged("segment table");
    TRY(check_extent(image, "a segment", segment.p_offset, segment.p_filesz));
  }
  return STATUS_OK;
}

// Cubins give their zero-filled sections processor-specific types, and no other such section is
// allocated and writable.
static bool has_bytes(const GElf_Shdr *section) {
  const uint64_t data = SHF_ALLOC | SHF_WRITE;
  return section->sh_type != SHT_NOBITS && section->sh_type != SHT_NULL &&
         !(section->sh_type >= SHT_LOPROC && (section->sh_flags & data) == data);
}

static enum status check_sections(const struct elf_image *image) {
  TRY(check_extent(image, "the section table", image->header.e_shoff,
                   image->header.e_shnum * sizeof(Elf64_Shdr)));
  for (Elf_Scn *scn = NULL; (scn = elf_nextscn(image->elf, scn));) {
    GElf_Shdr section;
    if (!gelf_getshdr(scn, &section))
      return damaged("section table");
    if (has_bytes(&section))
      TRY(check_extent(image, "a section", section.sh_offset, section.sh_size));
  }
  return STATUS_OK;
}

static Elf_Scn *section_of_type(Elf *elf, uint32_t type, GElf_Shdr *section) {
  for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));)
    if (gelf_getshdr(scn, section) && section->sh_type == type)
      return scn;
  return NULL;
}

static Elf_Data *data_of_type(Elf_Scn *scn, Elf_Type type) {
  Elf_Data *data = elf_getdata(scn, NULL);
  return data && data->d_buf && data->d_size && data->d_type == type ? data : NULL;
}

// The words of a hash table: these two counts, the buckets, then a chain link for each symbol.
enum { HASH_BUCKET_COUNT, HASH_CHAIN_COUNT, HASH_BUCKETS };

static uint32_t hash_word(const Elf_Data *hash, size_t index) {
  uint32_t word = STN_UNDEF;
  if (index < hash->d_size / sizeof word)
    memcpy(&word, (const char *)hash->d_buf + (index * sizeof word), sizeof word);
  return word;
}

static enum status read_symbol_table(struct elf_image *image) {
  GElf_Shdr section;
  Elf_Scn *table = section_of_type(image->elf, SHT_HASH, &section);
  if (table) {
    image->hash = data_of_type(table, ELF_T_WORD);
    image->bucket_count = image->hash ? hash_word(image->hash, HASH_BUCKET_COUNT) : 0;
    if (image->bucket_count == 0)
      return damaged("hash table");
    table = elf_getscn(image->elf, section.sh_link);
  } else {
    table = section_of_type(image->elf, SHT_DYNSYM, &section);
    if (!table)
      table = section_of_type(image->elf, SHT_SYMTAB, &section);
  }
  if (!table || !gelf_getshdr(table, &section))
    return fail("the ELF file has no symbol table");
  image->symbols = data_of_type(table, ELF_T_SYM);
  const Elf_Data *names = data_of_type(elf_getscn(image->elf, section.sh_link), ELF_T_BYTE);
  if (!image->symbols || !names || ((const char *)names->d_buf)[names->d_size - 1] != '\0')
    return damaged("symbol table");
  image->names = names->d_buf;
  image->names_size = names->d_size;
  image->symbol_count = image->symbols->d_size / sizeof(Elf64_Sym);
  return STATUS_OK;
}

static enum status read_tables(struct elf_image *image) {
  if (!gelf_getehdr(image->elf, &image->header))
    return damaged("header");
  TRY(check_sections(image));
  TRY(check_segments(image));
  return read_symbol_table(image);
}

enum status elf_image_open(struct elf_image *image, const void *start, size_t size) {
  *image = (struct elf_image){.start = start, .size = size};
  TRY(check_identity(start, size));
  elf_version(EV_CURRENT);
  // libelf writes to the bytes only to change their order, and that is the host's.
  image->elf = elf_memory((char *)start, size);
  enum status status = read_tables(image);
  if (status != STATUS_OK)
    elf_image_close(image);
  return status;
}

void elf_image_close(struct elf_image *image) {
  elf_end(image->elf);
  *image = (struct elf_image){0};
}

static const char *symbol_name(const struct elf_image *image, size_t index, GElf_Sym *entry) {
  if (index >= image->symbol_count || !gelf_getsym(image->symbols, (int)index, entry) ||
      entry->st_name >= image->names_size)
    return NULL;
  return &image->names[entry->st_name];
}

bool elf_image_symbol_at(const struct elf_image *image, size_t index, struct elf_symbol *symbol) {
  GElf_Sym entry;
  const char *name = symbol_name(image, index, &entry);
  if (!name || entry.st_shndx == SHN_UNDEF)
    return false;
  *symbol = (struct elf_symbol){.name = name,
                                .index = index,
                                .value = entry.st_value,
                                .size = entry.st_size,
                                .type = GELF_ST_TYPE(entry.st_info),
                                .other = entry.st_other};
  GElf_Shdr section;
  if (!gelf_getshdr(elf_getscn(image->elf, entry.st_shndx), &section) || !has_bytes(&section))
    return true;
  uint64_t offset = entry.st_value - section.sh_addr;
  if (!inside(offset, entry.st_size, section.sh_size))
    return false;
  symbol->bytes = image->start + section.sh_offset + offset;
  return true;
}

static bool match_symbol(const struct elf_image *image, size_t index, const char *name,
                         struct elf_symbol *symbol) {
  GElf_Sym entry;
  const char *candidate = symbol_name(image, index, &entry);
  return candidate && strcmp(candidate, name) == 0 && elf_image_symbol_at(image, index, symbol);
}

static bool find_hashed(const struct elf_image *image, const char *name,
                        struct elf_symbol *symbol) {
  size_t buckets = image->bucket_count;
  size_t index = hash_word(image->hash, HASH_BUCKETS + (elf_hash(name) % buckets));
  // The count of steps ends a chain that loops.
  for (size_t steps = 0; index != STN_UNDEF && steps < image->symbol_count; steps++) {
    if (match_symbol(image, index, name, symbol))
      return true;
    index = hash_word(image->hash, HASH_BUCKETS + buckets + index);
  }
  return false;
}

bool elf_image_find_symbol(const struct elf_image *image, const char *name,
                           struct elf_symbol *symbol) {
  if (image->bucket_count)
    return find_hashed(image, name, symbol);
  for (size_t index = 1; index < image->symbol_count; index++)
    if (match_symbol(image, index, name, symbol))
      return true;
  return false;
}

const char *elf_image_undefined_symbol(const struct elf_image *image) {
  for (size_t index = 1; index < image->symbol_count; index++) {
    GElf_Sym entry;
    const char *name = symbol_name(image, index, &entry);
    if (name && *name && entry.st_shndx == SHN_UNDEF)
      return name;
  }
  return NULL;
}

static enum status find_global(const struct elf_image *image, const char *name, size_t size,
                               const void **bytes) {
  struct elf_symbol symbol;
  if (!elf_image_find_symbol(image, name, &symbol))
    return fail("the image has no global '%s'", name);
  if (symbol.size != size)
    return fail("global '%s' has %zu bytes in the image, not %zu", name, symbol.size, size);
  *bytes = symbol.bytes;
  return STATUS_OK;
}

enum status elf_image_read_global(const struct elf_image *image, const char *name, void *value,
                                  size_t size) {
  const void *bytes = NULL;
  TRY(find_global(image, name, size, &bytes));
  if (bytes)
    memcpy(value, bytes, size);
  else
    memset(value, 0, size);
  return STATUS_OK;
}

enum status elf_image_write_global(struct elf_image *image, const char *name, const void *value,
                                   size_t size) {
  const void *bytes = NULL;
  TRY(find_global(image, name, size, &bytes));
  if (!bytes)
    return fail("global '%s' has no bytes in the image, so it cannot be set before the load", name);
  memcpy((void *)bytes, value, size);
  return STATUS_OK;
}

enum status elf_image_read_record(const struct elf_image *image, const char *kernel,
                                  const char *suffix, void *value, size_t size) {
  char *name;
  if (asprintf(&name, "%s%s", kernel, suffix) < 0)
    return out_of_host_memory();
  enum status status = STATUS_OK;
  if (elf_image_find_symbol(image, name, &(struct elf_symbol){0}))
    status = elf_image_read_global(image, name, value, size);
  free(name);
  return status;
}

bool elf_image_find_section(const struct elf_image *image, const char *name, const void **bytes,
                            size_t *size) {
  for (Elf_Scn *scn = NULL; (scn = elf_nextscn(image->elf, scn));) {
    GElf_Shdr section;
    if (!gelf_getshdr(scn, &section))
      continue;
    const char *candidate = elf_strptr(image->elf, image->header.e_shstrndx, section.sh_name);
    if (candidate && strcmp(candidate, name) == 0) {
      *bytes = has_bytes(&section) ? image->start + section.sh_offset : NULL;
      *size = section.sh_size;
      return true;
    }
  }
  return false;
}

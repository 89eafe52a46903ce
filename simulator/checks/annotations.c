// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the marks, which are sections in the form of LLVM's !pcsections, and the variables.
#include "checks/annotations.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>

#define GUARD_PREFIX "__guard"

static void read_marks(const code_object *object, annotations *known) {
  static const struct {
    const char *section;
    unsigned mark;
  } kinds[] = {{"checks_marked", 0},
               {"checks_atomics", MARK_ATOMIC},
               {"checks_guesses", MARK_GUESS},
               {"checks_meetings", MARK_MEETING},
               {"checks_barriers", MARK_BARRIER}};
  size_t names;
  if (!object->elf || elf_getshdrstrndx(object->elf, &names))
    return;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
    const Elf64_Shdr *header = elf64_getshdr(section);
    const char *name = header ? elf_strptr(object->elf, names, header->sh_name) : NULL;
    const Elf_Data *data = elf_getdata(section, NULL);
    for (size_t i = 0; name && data && data->d_buf && i < COUNT_OF(kinds); i++) {
      if (strcmp(name, kinds[i].section) != 0)
        continue;
      known->is_marked |= !kinds[i].mark;
      // Each entry is the distance from itself to an instruction.
      for (size_t at = 0; at + sizeof(int32_t) <= data->d_size; at += sizeof(int32_t)) {
        int32_t distance;
        memcpy(&distance, (const char *)data->d_buf + at, sizeof distance);
        uint64_t offset = object->base + header->sh_addr + at + distance - known->text_start;
        if (offset < known->text_bytes)
          known->marks[offset / 4] |= kinds[i].mark;
      }
    }
  }
}

static void mark_sources(const code_object *object, annotations *known) {
  Dwarf *dwarf = object->elf ? dwarf_begin_elf(object->elf, DWARF_C_READ, NULL) : NULL;
  Dwarf_Die unit;
  for (Dwarf_CU *each = NULL;
       dwarf && !dwarf_get_units(dwarf, each, &each, NULL, NULL, &unit, NULL);) {
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&unit, next, &base, &start, &end)) > 0;)
      for (uint64_t offset = object->base + start - known->text_start;
           start < end && offset < known->text_bytes; start += 4, offset += 4)
        known->marks[offset / 4] |= MARK_SOURCE;
  }
  dwarf_end(dwarf);
}

typedef struct {
  uint64_t base;
  variable *variables; // null while they are counted
  size_t count;
} collection;

static bool collect(const Elf64_Sym *each, const char *name, void *closure) {
  collection *found = closure;
  if (ELF64_ST_TYPE(each->st_info) != STT_OBJECT || !each->st_size || each->st_shndx == SHN_ABS)
    return true;
  uint64_t start = found->base + each->st_value;
  if (found->variables)
    found->variables[found->count] =
        (variable){strstr(name, GUARD_PREFIX) == name ? NULL : name, start, start + each->st_size};
  found->count++;
  return true;
}

static int compare_variables(const void *left, const void *right) {
  const variable *a = left;
  const variable *b = right;
  return (a->start > b->start) - (a->start < b->start);
}

const annotations *annotations_of(code_object *object) {
  if (object->inspection)
    return object->inspection;
  collection found = {.base = object->base};
  code_object_visit_symbols(object, SHT_SYMTAB, collect, &found);
  annotations *known =
      allocate(sizeof *known + found.count * sizeof(variable) + object->text_bytes / 4 + 1);
  *known = (annotations){false, object->text_start, object->text_bytes,
                         (uint8_t *)(known->variables + found.count), found.count};
  found = (collection){object->base, known->variables, 0};
  code_object_visit_symbols(object, SHT_SYMTAB, collect, &found);
  qsort(known->variables, found.count, sizeof(variable), compare_variables);
  read_marks(object, known);
  mark_sources(object, known);
  return object->inspection = known;
}

const variable *variable_before(const annotations *known, uint64_t address) {
  size_t low = 0;
  for (size_t high = known->variable_count; low < high;) {
    size_t middle = (low + high) / 2;
    if (known->variables[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &known->variables[low - 1] : NULL;
}

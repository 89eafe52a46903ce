// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads a code object's line table and inlined calls, with libdw.
#include "gpu/backtrace.h"

#include "gpu/code_object.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>
#include <stdlib.h>

// Merged instructions have line 0. The line before them is the best guess.
enum { LOOK_BACK_BYTES = 256 };

typedef struct {
  const char *file;
  int line, column;
} place;

typedef struct {
  uint64_t address, offset;
  const char *name;
} function_search;

static bool match_function(const Elf64_Sym *each, const char *name, void *closure) {
  function_search *search = closure;
  if (ELF64_ST_TYPE(each->st_info) != STT_FUNC || search->address - each->st_value >= each->st_size)
    return true;
  search->name = name;
  search->offset = search->address - each->st_value;
  return false;
}

// clang writes no table of address ranges, so each unit is asked.
static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *unit) {
  for (Dwarf_CU *each = NULL; !dwarf_get_units(dwarf, each, &each, NULL, NULL, unit, NULL);)
    if (dwarf_haspc(unit, address) > 0)
      return true;
  return false;
}

static place find_line(Dwarf_Die *unit, uint64_t *address, uint64_t look_back) {
  place found = {0};
  for (uint64_t back = 0; back <= look_back; back += sizeof(uint32_t)) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, *address - back);
    if (row && !dwarf_lineno(row, &found.line) && found.line) {
      dwarf_linecol(row, &found.column);
      found.file = dwarf_linesrc(row, NULL, NULL);
      *address -= back;
      break;
    }
  }
  return found;
}

static int number_of(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
  return (int)value;
}

static place call_site(Dwarf_Die *unit, Dwarf_Die *call) {
  Dwarf_Files *files = NULL;
  dwarf_getsrcfiles(unit, &files, NULL);
  return (place){dwarf_filesrc(files, (size_t)number_of(call, DW_AT_call_file), NULL, NULL),
                 number_of(call, DW_AT_call_line), number_of(call, DW_AT_call_column)};
}

static void begin_frame(backtrace *trace) {
  fprintf(trace->out, "simulator:     %s ", trace->frames++ ? "from" : "at");
}

// A compiler may outline one line into several functions. The innermost stands for them all.
static void write_frame(backtrace *trace, place where, const char *function) {
  if (!where.file || !where.line)
    return;
  char line[sizeof trace->last_line];
  snprintf(line, sizeof line, "%s:%d", where.file, where.line);
  if (!strcmp(line, trace->last_line))
    return;
  if (!trace->last_line[0])
    memcpy(trace->first_line, line, sizeof line);
  memcpy(trace->last_line, line, sizeof line);
  begin_frame(trace);
  fputs(line, trace->out);
  if (where.column)
    fprintf(trace->out, ":%d", where.column);
  fprintf(trace->out, " in %s\n", function ? function : "?");
}

// Descends to the scopes that hold the address, and writes their functions on the way back.
static void write_scopes(backtrace *trace, Dwarf_Die *unit, Dwarf_Die *scope, uint64_t address,
                         place *where) {
  Dwarf_Die child;
  for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
    if (dwarf_haspc(&child, address) > 0 || dwarf_tag(&child) == DW_TAG_namespace)
      write_scopes(trace, unit, &child, address, where);
  if (dwarf_tag(scope) == DW_TAG_inlined_subroutine || dwarf_tag(scope) == DW_TAG_subprogram) {
    write_frame(trace, *where, dwarf_diename(scope));
    *where = call_site(unit, scope);
  }
}

static bool write_lines(backtrace *trace, Dwarf *dwarf, function_search function) {
  Dwarf_Die unit;
  if (!dwarf || !find_unit(dwarf, function.address, &unit))
    return false;
  place where = find_line(&unit, &function.address, MIN(function.offset, LOOK_BACK_BYTES));
  if (!where.file)
    return false;
  write_scopes(trace, &unit, &unit, function.address, &where);
  // With line tables alone, a function that inlines nothing has no scope.
  write_frame(trace, where, function.name);
  return true;
}

void backtrace_add(backtrace *trace, const agent *gpu, uint64_t pc) {
  code_object *object = code_object_acquire(gpu, pc);
  if (!object)
    return;
  uint64_t address = pc - object->base;
  function_search function = {address, .offset = address, .name = "the code object"};
  code_object_visit_symbols(object, SHT_DYNSYM, match_function, &function);
  code_object_visit_symbols(object, SHT_SYMTAB, match_function, &function);
  Dwarf *dwarf = object->elf ? dwarf_begin_elf(object->elf, DWARF_C_READ, NULL) : NULL;
  if (write_lines(trace, dwarf, function)) {
    trace->has_lines = true;
  } else {
    if (!trace->frames)
      snprintf(trace->first_line, sizeof trace->first_line, "%s", function.name);
    begin_frame(trace);
    fprintf(trace->out, "%s+%#" PRIx64 "\n", function.name, function.offset);
  }
  dwarf_end(dwarf);
  code_object_release(object);
}

void backtrace_add_stack(backtrace *trace, const agent *gpu, const isa_wave *wave, uint64_t pc) {
  backtrace_add(trace, gpu, pc);
  unsigned written = 0;
  for (unsigned up = 1; up <= MIN(wave->call_depth, COUNT_OF(wave->callers)); up++) {
    uint64_t call = wave->callers[frame_index(wave, up)] - CALL_BYTES;
    if (call == pc)
      continue;
    pc = call;
    backtrace_add(trace, gpu, call);
    written++;
  }
  if (wave->call_depth > written)
    fprintf(trace->out, "simulator:     (%u calls deep)\n", wave->call_depth);
}

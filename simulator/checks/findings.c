// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The words of the findings, and the memory of those that have been made.
#include "checks/findings.h"

#include "checks/heaps.h"
#include "gpu/backtrace.h"

#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  const char *kind;
  uint64_t pc, other_pc;
} instructions;

static void *known_instructions, *known_places; // trees
static void (*_Atomic listener)(const char *kind, uint64_t address);
static _Atomic pid_t failed_process;

void simulator_listen(void (*function)(const char *kind, uint64_t address)) { listener = function; }

__attribute__((destructor)) static void fail_process(void) {
  if (failed_process == getpid()) {
    fflush(NULL);
    _exit(EXIT_FAILURE);
  }
}

static bool has_source(const isa_wave *wave, uint64_t pc) {
  return marks_at(team_of(wave)->annotations, pc) & MARK_SOURCE;
}

site site_of(const isa_wave *wave) {
  site found = {wave->instruction_pc, 0};
  for (unsigned up = 1; up <= MIN(wave->call_depth, COUNT_OF(wave->callers)); up++) {
    uint64_t call = wave->callers[frame_index(wave, up)] - CALL_BYTES;
    if (has_source(wave, call))
      return (site){found.pc, call};
    if (up == 1)
      found.caller = call;
  }
  return found;
}

uint64_t programs_pc(const isa_wave *wave, site place) {
  return has_source(wave, place.pc) || !has_source(wave, place.caller) ? place.pc : place.caller;
}

static int compare_instructions(const void *a, const void *b) {
  return memcmp(a, b, sizeof(instructions));
}

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

// Gives whether it was there.
static bool remember(void **tree, const void *key, size_t bytes,
                     int (*compare)(const void *, const void *)) {
  if (tfind(key, tree, compare))
    return true;
  tsearch(memcpy(allocate(bytes), key, bytes), tree, compare);
  return false;
}

bool finding_is_known(const char *kind, uint64_t pc, uint64_t other_pc) {
  static instructions last;
  instructions key = {kind, pc, other_pc};
  if (!compare_instructions(&key, &last))
    return true;
  last = key;
  return remember(&known_instructions, &key, sizeof key, compare_instructions);
}

// It shows the variable, which the code object does not name if it is in LDS or on the stack.
static void quote_source(FILE *out, const char *place) {
  const char *colon = strrchr(place, ':');
  char *path = colon ? strndup(place, (size_t)(colon - place)) : NULL;
  FILE *file = path ? fopen(path, "re") : NULL;
  free(path);
  if (!file)
    return;
  char *line = NULL;
  size_t room = 0;
  long left = strtol(colon + 1, NULL, 10);
  while (left > 0 && getline(&line, &room, file) >= 0)
    left--;
  if (!left && line) {
    const char *text = line + strspn(line, " \t");
    fprintf(out, "simulator:       | %.*s\n", (int)MIN(strcspn(text, "\r\n"), 120), text);
  }
  free(line);
  fclose(file);
}

static void write_place(backtrace *trace, const isa_wave *wave, site place) {
  const agent *gpu = team_of(wave)->group->launch->gpu;
  if (!place.pc) {
    backtrace_add_stack(trace, gpu, wave, wave->instruction_pc);
  } else {
    backtrace_add(trace, gpu, place.pc);
    if (place.caller)
      backtrace_add(trace, gpu, place.caller);
  }
  if (trace->has_lines)
    quote_source(trace->out, trace->first_line);
}

static void write_address(FILE *out, const finding *found) {
  const variable *global = variable_before(team_of(found->wave)->annotations, found->address);
  if (found->space == ISA_LDS)
    fprintf(out, "simulator:   it is a variable of the team, at offset %" PRIu64 " of its LDS\n",
            found->address);
  else if (found->space == ISA_SCRATCH)
    fputs("simulator:   it is a variable on the thread's stack\n", out);
  else if (heap_among(found->address, found->address))
    fputs("simulator:   it is in a block of the heap\n", out);
  else if (global && global->name && found->address < global->end)
    fprintf(out, "simulator:   it is %" PRIu64 " bytes into the global variable %s\n",
            found->address - global->start, global->name);
}

// Two accesses that race are one finding, whichever came first and whoever made them. So only the
// start of the kind counts.
static bool place_is_known(const char *kind, const char *one, const char *other) {
  char key[3 * sizeof(backtrace){0}.first_line];
  bool in_order = strcmp(one, other) < 0;
  snprintf(key, sizeof key, "%.4s\n%s\n%s", kind, in_order ? one : other, in_order ? other : one);
  return remember(&known_places, key, strlen(key) + 1, compare_texts);
}

void finding_report(const finding *found, const char *format, ...) {
  const workgroup *group = team_of(found->wave)->group;
  const symbol *kernel = group->launch->kernel;
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return;
  fprintf(out, "simulator: %s: ", found->kind);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fprintf(out, "\nsimulator:   in kernel %.*s, team %" PRIu64 ", thread %u\n",
          kernel_name_length(kernel), kernel->name, group->number,
          index_of(found->wave) * found->wave->lane_count + found->lane);
  backtrace here = {.out = out};
  backtrace there = {.out = out};
  write_place(&here, found->wave, found->place);
  if (found->other.pc) {
    fprintf(out, "simulator:   %s\n", found->other_title);
    write_place(&there, found->wave, found->other);
  }
  if (!here.has_lines)
    fputs("simulator:   compile with -g to see source lines\n", out);
  if (found->has_address)
    write_address(out, found);
  fclose(out);
  if (!place_is_known(found->kind, here.first_line, there.first_line)) {
    fputs(text, stderr);
    if (listener)
      listener(found->kind, found->has_address && found->space == ISA_GLOBAL ? found->address : 0);
    else
      failed_process = getpid();
  }
  free(text);
}

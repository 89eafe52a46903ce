// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Names the mistake in AddressSanitizer's words, its line, and the object.
#include "process/bad_access.h"

#include "device/sanitizer.h"
#include "support/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Of the host's sanitizer, if the program has that.
__attribute__((weak, visibility("default"))) void __sanitizer_print_stack_trace(void);

struct suspect {
  const char *mistake;
  uint64_t start, size;
  char text[512]; // empty if there is no object
};

static struct suspect heap_block(const struct bad_access *access) {
  bool is_inside = access->bad_byte - access->block < access->block_size;
  struct suspect block = {access->is_freed && is_inside ? "heap-use-after-free"
                                                        : "heap-buffer-overflow",
                          access->block, access->block_size, ""};
  if (block.size)
    snprintf(block.text, sizeof block.text, "a %s%" PRIu64 " bytes at %#" PRIx64 ")",
             access->is_freed ? "freed heap block (up to " : "heap block (", block.size,
             block.start);
  return block;
}

static const struct {
  const char *named, *nameless, *overrun, *late_use, *end;
} words[] = {
    [OBJECT_MAPPED] = {"the mapped variable ", "a mapped variable", "heap-buffer-overflow",
                       "use-after-unmap", ", which was unmapped"},
    [OBJECT_ALLOCATED] = {"", "a block from omp_target_alloc", "heap-buffer-overflow",
                          "heap-use-after-free", ", which was freed"},
    [OBJECT_GLOBAL] = {"the global variable ", "a global variable", "global-buffer-overflow", "",
                       ""},
};

static struct suspect describe(const struct guarded_object *object) {
  struct suspect result = {object->is_freed ? words[object->kind].late_use
                                            : words[object->kind].overrun,
                           (uintptr_t)object->start, object->size, ""};
  snprintf(result.text, sizeof result.text, "%s%s (%zu bytes at %p)%s%s%s",
           *object->name ? words[object->kind].named : words[object->kind].nameless, object->name,
           object->size, (void *)object->start, object->is_freed ? words[object->kind].end : "",
           *object->freed_at ? " at " : "", object->freed_at);
  return result;
}

static struct suspect find_suspect(const struct device *device, const struct bad_access *access) {
  struct guarded_object object;
  if (access->is_in_heap)
    return heap_block(access);
  if (sanitizer_object_at(device, access->bad_byte, true, &object))
    return describe(&object);
  return (struct suspect){.mistake = "heap-use-after-free"}; // it has just left the quarantine
}

static void report_object(uint64_t address, const struct suspect *suspect) {
  uint64_t end = suspect->start + suspect->size;
  if (!*suspect->text)
    report("  %#" PRIx64 " is near no object", address);
  else if (address < suspect->start)
    report("  %#" PRIx64 " is %" PRIu64 " bytes before %s", address, suspect->start - address,
           suspect->text);
  else
    report("  %#" PRIx64 " is %" PRIu64 " bytes %s %s", address,
           address - (address < end ? suspect->start : end),
           address < end ? "into" : "past the end of", suspect->text);
}

static void report_line(const struct stop_record *stop) {
  const char *file = stop->texts[0], *function = stop->texts[1];
  if (*file)
    report("  at %s:%" PRId64 "%s%s", file, stop->number, *function ? " in " : "", function);
  else
    report("  %s%s%scompile with -g for the line", *function ? "in " : "", function,
           *function ? "; " : "");
}

void report_bad_access(const struct device *device, const struct stop_record *stop) {
  const struct bad_access *access = &stop->access;
  struct suspect suspect = find_suspect(device, access);
  char what[96] = "double-free";
  if (access->kind != ACCESS_FREE)
    snprintf(what, sizeof what, "%s: %s of %" PRIu64 " byte%s", suspect.mistake,
             access->kind == ACCESS_READ ? "read" : "write", access->size,
             access->size == 1 ? "" : "s");
  report("AddressSanitizer: %s at %#" PRIx64 " in team %" PRIu32 ", thread %" PRIu32
         ", on device %d (%s)",
         what, access->address, stop->team, stop->thread, device->number, device->properties->name);
  report_line(stop);
  report_object(access->bad_byte, &suspect);
}

void refuse_double_free(const struct device *device, const void *address, const char *routine) {
  struct guarded_object object;
  if (!sanitizer_object_at(device, (uintptr_t)address, false, &object) || !object.is_freed ||
      object.start != address)
    return;
  begin_fatal_report();
  fflush(stdout);
  struct suspect suspect = describe(&object);
  report("AddressSanitizer: double-free at %p in %s, on device %d (%s)", address, routine,
         device->number, device->properties->name);
  report_object((uintptr_t)address, &suspect);
  if (__sanitizer_print_stack_trace)
    __sanitizer_print_stack_trace();
  end_program(EXIT_FAILURE);
}

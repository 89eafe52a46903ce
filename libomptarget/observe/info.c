// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Prints what LIBOMPTARGET_INFO and LIBOMPTARGET_KERNEL_TRACE ask for.
#include "observe/info.h"

#include "ompwave/kernel_abi.h"
#include "support/clang_abi.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/source_location.h"

#include <inttypes.h>
#include <stdio.h>

// The bits are LLVM's.
enum {
  INFO_ARGUMENTS = 0x01,
  INFO_MAPPING_EXISTS = 0x02,
  INFO_TABLE = 0x04,
  INFO_MAPPING_CHANGED = 0x08,
  INFO_LAUNCH = 0x10,
  INFO_COPY = 0x20,
  INFO_MAPPING_ABSENT = 0x40,
};

static _Atomic uint32_t info_mask;

// A piece of a line, returned by value so that it can be made in a call's arguments.
struct phrase {
  char text[512];
};

static bool asked_for(uint32_t bit) { return (info_mask & bit) != 0; }

static struct phrase region_phrase(const struct region_facts *facts) {
  struct source_location at = construct_location(facts->location);
  struct phrase phrase;
  if (at.line > 0)
    snprintf(phrase.text, sizeof phrase.text, "%s at %.*s:%d", region_name(facts), at.file_length,
             at.file, at.line);
  else
    snprintf(phrase.text, sizeof phrase.text, "%s", region_name(facts));
  return phrase;
}

static struct phrase data_phrase(const char *name, size_t size) {
  struct source_location variable = variable_location(name);
  struct phrase phrase;
  if (variable.name_length > 0)
    snprintf(phrase.text, sizeof phrase.text, "%.*s (%zu bytes)", variable.name_length,
             variable.name, size);
  else
    snprintf(phrase.text, sizeof phrase.text, "%zu bytes", size);
  return phrase;
}

static const char *clause_name(int64_t type, enum region_kind kind) {
  if (type & (MAP_LITERAL | MAP_IS_PRIVATE))
    return "firstprivate";
  if (type & MAP_ATTACH)
    return "attach";
  if (type & MAP_DELETE)
    return "delete";
  if (type & MAP_TO)
    return type & MAP_FROM ? "tofrom" : "to";
  if (type & MAP_FROM)
    return "from";
  if (type & MAP_RETURN_ADDRESS)
    return "use_device_addr";
  return kind == REGION_EXIT_DATA ? "release" : "alloc";
}

static void print_item(const struct region_facts *facts, int32_t i) {
  int64_t type = facts->map_types[i];
  const char *name = facts->map_names ? facts->map_names[i] : NULL;
  struct phrase item = data_phrase(name, (size_t)facts->map_sizes[i]);
  if (!name && !(type & MAP_LITERAL))
    snprintf(item.text, sizeof item.text, "%" PRId64 " bytes at %p", facts->map_sizes[i],
             facts->map_begins[i]);
  // The size of a strided section is its number of dimensions.
  report("device %d:   %s: %s%s%s%s", facts->device, clause_name(type, facts->kind),
         type & MAP_STRIDED ? "a strided section" : item.text, type & MAP_ALWAYS ? ", always" : "",
         type & MAP_PRESENT ? ", present" : "", type & MAP_IMPLICIT ? ", implicit" : "");
}

static const char *mode_name(uint8_t exec_mode) {
  static const char *const names[] = {
      [0] = "bare",
      [EXEC_MODE_GENERIC] = "generic",
      [EXEC_MODE_SPMD] = "SPMD",
      [EXEC_MODE_GENERIC | EXEC_MODE_SPMD] = "generic-SPMD",
  };
  return names[exec_mode & (EXEC_MODE_GENERIC | EXEC_MODE_SPMD)];
}

void info_set_mask(uint32_t mask) { info_mask = mask; }

bool info_listens(void) { return info_mask != 0 || settings()->kernel_trace; }

void info_region_begin(const struct observed_region *region) {
  const struct region_facts *facts = &region->facts;
  if (!asked_for(INFO_ARGUMENTS) || facts->kind == REGION_ROUTINE)
    return;
  flockfile(stderr);
  report("device %d: %s, with %" PRId32 " list item%s", facts->device, region_phrase(facts).text,
         facts->map_count, facts->map_count == 1 ? "" : "s");
  for (int32_t i = 0; i < facts->map_count; i++)
    print_item(facts, i);
  funlockfile(stderr);
}

void info_data(const struct observed_region *region, const struct data_facts *facts) {
  if (!asked_for(INFO_COPY))
    return;
  int device = region->facts.device;
  struct phrase data = data_phrase(facts->name, facts->size);
  if (facts->kind == DATA_BETWEEN)
    report("device %d: copy to device %d: %s, from %p to %p", device, facts->peer, data.text,
           facts->device_address, facts->peer_address);
  else if (facts->kind == DATA_TO_DEVICE || facts->kind == DATA_TO_HOST)
    report("device %d: %s: %s, host %p, device %p", device, data_kind_name(facts->kind), data.text,
           facts->host_address, facts->device_address);
}

void info_launch(const struct observed_operation *operation, const struct launch_facts *facts) {
  int device = operation->region->facts.device;
  const struct kernel_resources *uses = facts->resources;
  if (settings()->kernel_trace)
    report("device %d: kernel=%s mode=%s teams=%" PRIu64 " threads=%" PRIu64
           " requested_teams=%u requested_threads=%u trip_count=%" PRIu64
           " vgprs=%u sgprs=%u lds=%u scratch=%u%s%s%s%s%s%s",
           device, facts->kernel, mode_name(facts->exec_mode), operation->kernel.teams,
           operation->kernel.threads, facts->requested_teams, facts->requested_threads,
           facts->trip_count, uses->vector_registers, uses->scalar_registers,
           uses->lds_bytes + facts->launch->dynamic_lds, uses->scratch_bytes,
           uses->dynamic_stack ? "+stack" : "", facts->needs & KERNEL_WAITS ? " waits" : "",
           facts->needs & KERNEL_ALLOCATES ? " allocates" : "",
           facts->needs & KERNEL_PRINTS ? " prints" : "",
           facts->needs & KERNEL_NESTS ? " nests" : "",
           facts->needs & KERNEL_HAS_TASKS ? " has-tasks" : "");
  if (asked_for(INFO_LAUNCH))
    report("device %d: launch %s: %" PRIu64 " teams of %" PRIu64 " threads in %s mode", device,
           facts->kernel, operation->kernel.teams, operation->kernel.threads,
           mode_name(facts->exec_mode));
}

void info_mapping(const struct observed_region *region, enum mapping_event event,
                  const struct mapping_facts *facts) {
  static const struct {
    uint32_t bit;
    const char *label;
  } events[] = {
      [MAPPING_CREATED] = {INFO_MAPPING_CHANGED, "mapping created: "},
      [MAPPING_RETAINED] = {INFO_MAPPING_EXISTS, "mapping retained: "},
      [MAPPING_FOUND] = {INFO_MAPPING_EXISTS, "mapping found: "},
      [MAPPING_RELEASED] = {INFO_MAPPING_EXISTS, "mapping released: "},
      [MAPPING_REMOVED] = {INFO_MAPPING_CHANGED, "mapping removed: "},
      [MAPPING_ABSENT] = {INFO_MAPPING_ABSENT, "not mapped: "},
      [MAPPING_LISTED] = {UINT32_MAX, "  "},
  };
  if (!asked_for(events[event].bit))
    return;
  char counts[96] = "";
  if (facts->references == MAPPING_COUNT_INFINITE)
    snprintf(counts, sizeof counts, ", device %p, references infinite", facts->device_address);
  else if (event != MAPPING_ABSENT)
    snprintf(counts, sizeof counts, ", device %p, references %" PRIu64 ", holds %" PRIu64,
             facts->device_address, facts->references, facts->holds);
  report("device %d: %s%s, host %p%s", region->facts.device, events[event].label,
         data_phrase(facts->name, facts->size).text, facts->host_address, counts);
}

bool info_table_begin(const struct observed_region *region) {
  if (!asked_for(INFO_TABLE))
    return false;
  report("device %d: mappings after %s:", region->facts.device, region_phrase(&region->facts).text);
  return true;
}

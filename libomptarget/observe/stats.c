// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds up launches and copies for OMPWAVE_STATS. A copy moved data which had not changed if its
// bytes have the digest of the last copy, either way, between that host range and that device.
#include "observe/stats.h"

#include "observe/stats_tables.h"
#include "support/array.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/source_location.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

struct last_copy {
  struct copied_range {
    const void *host;
    const void *device_address; // null for a mapping, whose storage may come and go
    size_t size;
    int64_t device;
  } range;
  uint64_t digest;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the rest
static struct stats_table kernels, variables, unchanged;
static void *last_copies;
static bool lacks_memory;
static atomic_bool lacks_names;

bool stats_listen(void) { return settings()->stats; }

static int compare_rows(const void *left, const void *right) {
  return strcmp(((const struct stats_row *)left)->key, ((const struct stats_row *)right)->key);
}

static struct stats_row *add_row(struct stats_table *table, const char *key) {
  struct stats_row **rows =
      (struct stats_row **)array_grow((void *)table->rows, table->count, sizeof *rows);
  if (!rows)
    return NULL;
  table->rows = rows;
  size_t size = strlen(key) + 1;
  struct stats_row *row = calloc(1, sizeof *row + size);
  if (row)
    row->key = memcpy(row + 1, key, size);
  if (row && tsearch(row, &table->tree, compare_rows))
    return rows[table->count++] = row;
  free(row);
  return NULL;
}

// With no memory it gives a row that is never printed.
__attribute__((format(printf, 2, 3))) static struct stats_row *row_in(struct stats_table *table,
                                                                      const char *format, ...) {
  static struct stats_row spare;
  char key[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(key, sizeof key, format, arguments);
  va_end(arguments);
  struct stats_row **node =
      (struct stats_row **)tfind(&(struct stats_row){.key = key}, &table->tree, compare_rows);
  struct stats_row *row = node ? *node : add_row(table, key);
  lacks_memory |= !row;
  return row ? row : &spare;
}

static uint64_t mix(uint64_t digest, uint64_t word) {
  digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return digest ^ digest >> 29;
}

// Four chains keep the multiplier busy.
static uint64_t digest_of(const char *bytes, size_t size) {
  uint64_t chains[4] = {1, 2, 3, 4};
  for (size_t at = 0; at < size; at += sizeof chains) {
    uint64_t words[4] = {0};
    if (size - at >= sizeof words)
      memcpy(words, bytes + at, sizeof words);
    else
      memcpy(words, bytes + at, size - at);
    for (int i = 0; i < 4; i++)
      chains[i] = mix(chains[i], words[i]);
  }
  return mix(mix(mix(mix(0, chains[0]), chains[1]), chains[2]), chains[3]);
}

static int compare_ranges(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct copied_range));
}

static bool repeats_last_copy(const struct last_copy *copy) {
  struct last_copy **node = (struct last_copy **)tfind(copy, &last_copies, compare_ranges);
  if (node) {
    bool is_same = (*node)->digest == copy->digest;
    (*node)->digest = copy->digest;
    return is_same;
  }
  struct last_copy *kept = malloc(sizeof *kept);
  if (kept)
    *kept = *copy;
  if (!kept || !tsearch(kept, &last_copies, compare_ranges)) {
    lacks_memory = true;
    free(kept);
  }
  return false;
}

// All sections of a variable share a row, so the subscripts at the end of its name go.
static int without_subscripts(const char *name, int length) {
  for (int depth = 0, at = length; at > 0 && (depth || name[at - 1] == ']'); at--) {
    depth += (name[at - 1] == ']') - (name[at - 1] == '[');
    if (depth == 0)
      length = at - 1;
  }
  return length;
}

static struct place_text variable_label(const struct observed_operation *operation) {
  struct source_location at = variable_location(operation->data.name);
  int length = without_subscripts(at.name, at.name_length);
  struct place_text label;
  if (operation->region->facts.kind == REGION_ROUTINE)
    snprintf(label.text, sizeof label.text, "%s", operation->region->facts.routine);
  else if (length && at.line)
    snprintf(label.text, sizeof label.text, "%.*s (%.*s:%d)", length, at.name, at.file_length,
             at.file, at.line);
  else if (length)
    snprintf(label.text, sizeof label.text, "%.*s", length, at.name);
  else
    snprintf(label.text, sizeof label.text, "those of %zu bytes", operation->data.size);
  return label;
}

static void add_traffic(struct stats_row *row, const struct data_facts *facts) {
  struct traffic *traffic = facts->kind == DATA_TO_HOST ? &row->to_host : &row->to_device;
  traffic->copies++;
  traffic->bytes += facts->size;
  row->weight += facts->size;
}

static void count_copy(const struct observed_operation *operation) {
  const struct region_facts *region = &operation->region->facts;
  const struct data_facts *facts = &operation->data;
  bool is_routine = region->kind == REGION_ROUTINE;
  struct last_copy copy = {
      {facts->host_address, is_routine ? facts->device_address : NULL, facts->size, region->device},
      facts->kind == DATA_BETWEEN ? 0 : digest_of(facts->host_address, facts->size)};
  struct place_text label = variable_label(operation);
  pthread_mutex_lock(&lock);
  add_traffic(row_in(&variables, "%s", label.text), facts);
  if (facts->kind != DATA_BETWEEN && repeats_last_copy(&copy)) {
    struct place_text place =
        describe_place(region->location, region->kernel, region->return_address);
    add_traffic(row_in(&unchanged, "%s at %s", label.text, place.text), facts);
  }
  pthread_mutex_unlock(&lock);
}

void stats_region_begin(const struct observed_region *region) {
  if (region->facts.map_count && !region->facts.map_names && stats_listen())
    lacks_names = true;
}

// The host has the bytes of a copy to the device now, and those of one to the host at the end.
void stats_data(const struct observed_operation *operation) {
  enum data_kind kind = operation->data.kind;
  if (stats_listen() && (kind == DATA_TO_DEVICE || kind == DATA_BETWEEN))
    count_copy(operation);
}

static uint32_t occupancy_of(const struct launch_facts *facts, uint64_t teams, uint64_t threads) {
  uint64_t room = (uint64_t)facts->device->compute_units * facts->device->max_threads_per_unit;
  uint64_t lanes = teams * roundup(threads, facts->resources->wave_size);
  return (uint32_t)MIN((100 * lanes + room / 2) / room, 100);
}

void stats_launch(struct observed_operation *operation, const struct launch_facts *facts) {
  if (!stats_listen())
    return;
  const struct region_facts *region = &operation->region->facts;
  struct source_location at = construct_location(region->location);
  struct place_text place = describe_place(region->location, region->kernel, NULL);
  char device[32] = "";
  if (region->device)
    snprintf(device, sizeof device, ", on device %d", region->device);
  uint64_t teams = operation->kernel.teams, threads = operation->kernel.threads;
  pthread_mutex_lock(&lock);
  struct stats_row *row = row_in(&kernels, "%s%s%.*s%s\n%s", place.text, at.line ? " in " : "",
                                 at.line ? at.name_length : 0, at.name, device, region->kernel);
  row->launches++;
  row->is_simulated = facts->is_simulated;
  if (teams * threads >= row->teams * row->threads) {
    row->teams = teams;
    row->threads = threads;
    row->occupancy = occupancy_of(facts, MIN(teams, facts->resident_teams), threads);
    row->occupancy_limit = occupancy_of(facts, facts->resident_teams, threads);
  }
  pthread_mutex_unlock(&lock);
  operation->kernel.stats = row;
}

static void count_time(struct stats_row *row, struct work_times times) {
  pthread_mutex_lock(&lock);
  row->nanoseconds += times.end > times.start ? times.end - times.start : 0;
  row->weight = row->is_simulated ? row->launches : row->nanoseconds;
  pthread_mutex_unlock(&lock);
}

void stats_region_end(const struct observed_region *region) {
  if (!stats_listen())
    return;
  const struct observed_operation *operation;
  STAILQ_FOREACH(operation, &region->operations, next) {
    if (operation->is_launch)
      count_time(operation->kernel.stats, best_times(operation));
    else if (operation->data.kind == DATA_TO_HOST)
      count_copy(operation);
  }
}

void stats_print(void) {
  pthread_mutex_lock(&lock);
  if (kernels.count || variables.count)
    fflush(stdout);
  print_kernels(&kernels);
  print_traffic(&variables, "Copies", "variable");
  print_traffic(&unchanged, "Copies of data that had not changed since its last copy",
                "variable and construct");
  if (unchanged.count)
    report("  keep such data on the device with `target data`, and map what a region only reads "
           "with `to`");
  if (lacks_names)
    report("  build with -g for names and lines");
  if (lacks_memory)
    report("  the host ran out of memory, so the tables are incomplete");
  pthread_mutex_unlock(&lock);
}

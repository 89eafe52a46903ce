// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lays out the tables of OMPWAVE_STATS. The label comes last, so that a long one spoils no column.
#include "observe/stats_tables.h"

#include "support/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell {
  char text[32];
};

// Not through %f, whose decimal point follows the program's locale.
static struct cell in_units(uint64_t value, uint64_t step, const char *const units[4]) {
  struct cell cell;
  uint64_t unit = 1;
  int power = 0;
  for (; power < 3 && value / unit >= step; power++)
    unit *= step;
  uint64_t tenths = value / unit * 10 + (value % unit * 10 + unit / 2) / unit;
  if (power == 0)
    snprintf(cell.text, sizeof cell.text, "%" PRIu64 " %s", value, units[0]);
  else
    snprintf(cell.text, sizeof cell.text, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10, tenths % 10,
             units[power]);
  return cell;
}

static struct cell size_cell(uint64_t bytes) {
  return in_units(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB"});
}

static struct cell time_cell(const struct stats_row *row, uint64_t nanoseconds) {
  if (row->is_simulated)
    return (struct cell){"-"};
  return in_units(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

static int label_length(const struct stats_row *row) { return (int)strcspn(row->key, "\n"); }

static int compare_weights(const void *left, const void *right) {
  const struct stats_row *a = *(struct stats_row *const *)left;
  const struct stats_row *b = *(struct stats_row *const *)right;
  return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : strverscmp(a->key, b->key);
}

static void sort_rows(struct stats_table *table) {
  qsort((void *)table->rows, table->count, sizeof *table->rows, compare_weights);
}

void print_kernels(struct stats_table *table) {
  if (!table->count)
    return;
  sort_rows(table);
  report("Kernels");
  report("%10s %9s %10s %8s %8s %10s %6s  %s", "time", "launches", "each", "teams", "threads",
         "occupancy", "limit", "construct");
  bool is_simulated = false;
  for (size_t i = 0; i < table->count; i++) {
    const struct stats_row *row = table->rows[i];
    is_simulated |= row->is_simulated;
    report("%10s %9" PRIu64 " %10s %8" PRIu64 " %8" PRIu64 " %9u%% %5u%%  %.*s",
           time_cell(row, row->nanoseconds).text, row->launches,
           time_cell(row, row->nanoseconds / row->launches).text, row->teams, row->threads,
           row->occupancy, row->occupancy_limit, label_length(row), row->key);
  }
  if (is_simulated)
    report("  times on the simulator mean nothing and are left out; OMPWAVE_SIM_COUNTS=FILE counts "
           "instructions");
}

void print_traffic(struct stats_table *table, const char *title, const char *label) {
  if (!table->count)
    return;
  sort_rows(table);
  report("%s", title);
  report("%10s %9s %10s %8s  %s", "to device", "copies", "to host", "copies", label);
  for (size_t i = 0; i < table->count; i++) {
    const struct stats_row *row = table->rows[i];
    report("%10s %9" PRIu64 " %10s %8" PRIu64 "  %.*s", size_cell(row->to_device.bytes).text,
           row->to_device.copies, size_cell(row->to_host.bytes).text, row->to_host.copies,
           label_length(row), row->key);
  }
}

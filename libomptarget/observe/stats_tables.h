// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rows that OMPWAVE_STATS gathers, and how they are printed.
#ifndef OMPWAVE_STATS_TABLES_H
#define OMPWAVE_STATS_TABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct traffic {
  uint64_t copies, bytes;
};

// A kernel on one device, a variable, or one construct's needless copies of one variable.
struct stats_row {
  const char *key; // tells rows apart; the label is what precedes its first newline
  uint64_t weight; // the heaviest rows come first

  uint64_t launches, nanoseconds;
  bool is_simulated;
  // Of the largest launch. The last two are percentages of the waves that the device can hold.
  uint64_t teams, threads;
  uint32_t occupancy, occupancy_limit;

  struct traffic to_device, to_host;
};

struct stats_table {
  void *tree;
  struct stats_row **rows;
  size_t count;
};

// Each sorts the table's rows, and prints nothing if it has none.
void print_kernels(struct stats_table *table);
void print_traffic(struct stats_table *table, const char *title, const char *label);

#endif

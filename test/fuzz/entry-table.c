// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Any table of offload entries is refused, or comes out sorted with each entry to be found.
//
// REQUIRES: toolchain, simulator
// TIMEOUT: 900
// RUN: mkdir corpus && printf '%%032d' 0 > corpus/short
// RUN: printf '\0\0\0\0\0\0\0\0\1\0\1\0\0\0\0\0%%040d' 0 > corpus/long
// RUN: %if full %{ env FUZZ_RUNS=300000 %} %S/Inputs/fuzz.sh %bare-clang %s \
// RUN:   %root/libomptarget/images/entry_table.c
#include "Inputs/fuzz.h"
#include "images/entry_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct entry_table table;
  if (!taken(entry_table_parse(data, size, &table)))
    return 0;
  for (const struct entry *entry = table.entries; entry < table.entries + table.count; entry++)
    require(entry->name && entry_table_find(&table, entry->address) == entry);
  free(table.entries);
  return 0;
}

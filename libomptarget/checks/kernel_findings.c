// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the mapping at an address, and has a mend for each kind of finding.
#include "checks/kernel_findings.h"

#include "checks/checks.h"
#include "checks/findings.h"
#include "support/report.h"
#include "support/source_location.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const struct {
  const char *kind, *mend, *mend_if_mapped;
} mends[] = {
    {"race in a team",
     "make it private, or give it a reduction clause, `omp atomic` or `omp "
     "critical`; if one thread's result is another's input, put a barrier between",
     NULL},
    {"race between teams",
     "make it private, or give it a reduction clause or `omp atomic`. `critical` and barriers hold "
     "only within a team: if one iteration's result is another's input, use two arrays or two "
     "regions",
     NULL},
    {"race between kernels", "order the two regions with `depend` or `taskwait`", NULL},
    {"divergent barrier", "let all threads of the team reach the same barrier, outside the branch",
     NULL},
    {"uninitialised value",
     "give it a value first; a `private` copy starts with none, and `firstprivate` keeps the old",
     "map it with `to` or `tofrom`, or write it first. If it is present already, `map` copies "
     "nothing: use `target update to`"},
    {"global overrun", "check the index against the variable's size", NULL},
    {"heap overrun", "check the index against the size that was allocated", NULL},
    {"use after free", "free the block after its last use by any thread", NULL},
};

struct search {
  uintptr_t address;
  char text[sizeof(struct variable_text) + 64];
};

// Under unified memory a mapping's device address is the host's.
static void describe_if_there(struct mapping *mapping, void *context) {
  struct search *search = context;
  size_t offset = search->address - (uintptr_t)mapping->device;
  if (offset < mapping->size)
    snprintf(search->text, sizeof search->text, "it is %zu bytes into %s%s", offset,
             variable_location(mapping->name).name_length ? "" : "a mapped variable of ",
             describe_variable(mapping->name, mapping->host, mapping->size).text);
}

// A thread may hold a table's lock while it waits for the device.
static void search_tables(struct search *search) {
  for (int number = 0; device_at(number); number++) {
    struct mapping_table *table = &device_at(number)->mappings;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (pthread_mutex_timedlock(&table->lock, &deadline) != 0)
      continue;
    mapping_table_each(table, describe_if_there, search);
    pthread_mutex_unlock(&table->lock);
  }
}

void explain_kernel_finding(const char *kind, uint64_t address) {
  struct search search = {.address = address};
  if (address)
    search_tables(&search);
  if (search.text[0])
    report("  %s", search.text);
  for (size_t i = 0; i < sizeof mends / sizeof *mends; i++)
    if (strcmp(kind, mends[i].kind) == 0)
      report("  %s",
             search.text[0] && mends[i].mend_if_mapped ? mends[i].mend_if_mapped : mends[i].mend);
  checks_start();
  findings_count_in_kernel();
}

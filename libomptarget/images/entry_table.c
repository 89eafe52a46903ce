// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns either layout of clang's offload entries into one sorted table.
#include "images/entry_table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FLAG_INDIRECT = 0x8, FLAG_REQUIRES = 0x10, FLAG_VTABLE = 0x20 };
enum { KNOWN_VERSION = 1, LANGUAGE_OPENMP = 1 };

struct short_entry {
  void *address;
  const char *name;
  uint64_t size;
  uint32_t flags;
  uint32_t data;
};

struct long_entry {
  uint64_t zero;
  uint16_t version;
  uint16_t language;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size;
  uint64_t data;
  void *other_address;
};
_Static_assert(sizeof(struct short_entry) == 32 && sizeof(struct long_entry) == 56, "clang's");

// A short entry also starts with zero if it is a `requires` entry. Its size is then zero as well,
// and its flags lie where a long entry has its name.
static bool has_long_entries(const char *bytes, size_t size) {
  struct short_entry first;
  if (size < sizeof first)
    return false;
  memcpy(&first, bytes, sizeof first);
  return !first.address && !(first.size == 0 && first.flags == FLAG_REQUIRES);
}

static enum status read_entry(const char *bytes, bool is_long, struct long_entry *entry) {
  if (is_long) {
    memcpy(entry, bytes, sizeof *entry);
    if (entry->zero)
      return fail("the table of offload entries is damaged: it mixes two layouts");
    if (entry->version > KNOWN_VERSION)
      return fail("an offload entry has version %u, too new for this ompwave, which reads "
                  "version %d",
                  entry->version, KNOWN_VERSION);
    return STATUS_OK;
  }
  struct short_entry old;
  memcpy(&old, bytes, sizeof old);
  *entry = (struct long_entry){.language = LANGUAGE_OPENMP,
                               .flags = old.flags,
                               .address = old.address,
                               .name = old.name,
                               .size = old.size,
                               .data = old.data};
  return STATUS_OK;
}

static enum status add_entry(struct entry_table *table, const char *bytes, bool is_long) {
  struct long_entry entry;
  TRY(read_entry(bytes, is_long, &entry));
  // CUDA and HIP code in the same library shares the table. No device code looks a vtable up.
  if (entry.language != LANGUAGE_OPENMP || entry.flags & FLAG_VTABLE)
    return STATUS_OK;
  if (entry.flags & FLAG_REQUIRES) {
    table->requirements |= entry.data;
    return STATUS_OK;
  }
  if (!entry.address || !entry.name)
    return fail("the table of offload entries is damaged: an entry has no %s",
                entry.name ? "address" : "name");
  enum entry_kind kind = entry.size ? ENTRY_VARIABLE : ENTRY_KERNEL;
  if (entry.flags & FLAG_INDIRECT)
    kind = ENTRY_INDIRECT_FUNCTION;
  table->entries[table->count++] = (struct entry){kind, entry.address, entry.name, entry.size};
  return STATUS_OK;
}

static int compare_addresses(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct entry *)left)->address;
  uintptr_t b = (uintptr_t)((const struct entry *)right)->address;
  return (a > b) - (a < b);
}

// Each object file that holds an inline function or variable has an entry for it.
static void drop_repeats(struct entry_table *table) {
  size_t kept = 0;
  for (size_t i = 0; i < table->count; i++)
    if (kept == 0 || table->entries[kept - 1].address != table->entries[i].address)
      table->entries[kept++] = table->entries[i];
  table->count = kept;
}

enum status entry_table_parse(const void *bytes, size_t size, struct entry_table *table) {
  *table = (struct entry_table){0};
  bool is_long = has_long_entries(bytes, size);
  size_t step = is_long ? sizeof(struct long_entry) : sizeof(struct short_entry);
  if (size % step)
    return fail("the table of offload entries is truncated: %zu bytes are no multiple of %zu", size,
                step);
  table->entries = calloc(size / step + 1, sizeof *table->entries);
  if (!table->entries)
    return fail_with(STATUS_NO_MEMORY, "no host memory for %zu offload entries", size / step);
  for (size_t offset = 0; offset < size; offset += step) {
    enum status status = add_entry(table, (const char *)bytes + offset, is_long);
    if (status != STATUS_OK) {
      free(table->entries);
      *table = (struct entry_table){0};
      return status;
    }
  }
  qsort(table->entries, table->count, sizeof *table->entries, compare_addresses);
  drop_repeats(table);
  return STATUS_OK;
}

const struct entry *entry_table_find(const struct entry_table *table, const void *address) {
  struct entry key = {.address = (void *)address};
  if (table->count == 0)
    return NULL;
  return bsearch(&key, table->entries, table->count, sizeof key, compare_addresses);
}

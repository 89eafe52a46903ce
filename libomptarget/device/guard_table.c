// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Writes the guard table through a queue of its own. The host keeps the addresses of its parts, and
// nothing of the cells.
#include "device/guard_table.h"

#include "ompwave/sanitizer_abi.h"

#include <stdlib.h>

enum { CLEAR = 0, FORBIDDEN = UINT8_MAX }; // as each byte of a cell

// The root or a directory.
struct level {
  uint64_t *on_device;
  union {
    struct level *directories[GUARD_ENTRIES];
    struct guard_cell *leaves[GUARD_ENTRIES];
  };
};

struct guard_table {
  const struct plugin *plugin;
  struct plugin_device *device;
  struct plugin_queue *queue;
  struct level root;
};

static enum status fill(struct guard_table *table, void *to, uint8_t value, size_t size) {
  return table->plugin->fill(table->queue, to, value, size);
}

// A copy may write its bytes in any order, so each byte of the entry is a fill, and the lowest is
// last.
static enum status add_part(struct guard_table *table, uint64_t *entry, size_t size, void **part) {
  void *fresh = NULL;
  TRY(table->plugin->allocate(table->device, MEMORY_DEVICE, size, &fresh));
  TRY(fill(table, fresh, CLEAR, size));
  uint64_t value = (uintptr_t)fresh | GUARD_ENTRY_PRESENT;
  for (size_t byte = sizeof value; entry && byte-- > 0;)
    TRY(fill(table, (char *)entry + byte, (uint8_t)(value >> 8 * byte), 1));
  *part = fresh;
  return STATUS_OK;
}

static enum status add_directory(struct guard_table *table, size_t index) {
  void *entries = NULL;
  TRY(add_part(table, table->root.on_device + index, GUARD_ENTRIES * sizeof(uint64_t), &entries));
  struct level *directory = calloc(1, sizeof *directory);
  if (!directory)
    return out_of_host_memory();
  directory->on_device = entries;
  table->root.directories[index] = directory;
  return STATUS_OK;
}

// Null if the table does not reach the address, and either cannot or is not to.
static enum status find_cell(struct guard_table *table, uintptr_t address, bool adds,
                             struct guard_cell **cell) {
  size_t upper = address >> GUARD_DIRECTORY_SHIFT;
  size_t lower = (address >> GUARD_LEAF_SHIFT) % GUARD_ENTRIES;
  *cell = NULL;
  if (upper >= GUARD_ENTRIES)
    return STATUS_OK;
  if (adds && !table->root.directories[upper])
    TRY(add_directory(table, upper));
  struct level *directory = table->root.directories[upper];
  if (adds && !directory->leaves[lower]) {
    void *leaf = NULL;
    TRY(add_part(table, directory->on_device + lower, GUARD_LEAF_CELLS * sizeof **cell, &leaf));
    directory->leaves[lower] = leaf;
  }
  if (directory && directory->leaves[lower])
    *cell = directory->leaves[lower] + address / GUARD_CELL_SIZE % GUARD_LEAF_CELLS;
  return STATUS_OK;
}

// The cells that lie wholly between the two addresses.
static enum status set_cells(struct guard_table *table, uintptr_t start, uintptr_t end,
                             uint8_t value) {
  size_t last = end / GUARD_CELL_SIZE;
  for (size_t next = (start + GUARD_CELL_SIZE - 1) / GUARD_CELL_SIZE; next < last;) {
    size_t in_leaf = GUARD_LEAF_CELLS - next % GUARD_LEAF_CELLS;
    size_t count = last - next < in_leaf ? last - next : in_leaf;
    struct guard_cell *cells;
    TRY(find_cell(table, next * GUARD_CELL_SIZE, value != CLEAR, &cells));
    if (cells)
      TRY(fill(table, cells, value, count * sizeof *cells));
    next += count;
  }
  return STATUS_OK;
}

// Sets one byte of the cell that holds `address`.
static enum status set_edge(struct guard_table *table, uintptr_t address, size_t field,
                            uint8_t unusable) {
  struct guard_cell *cell = NULL;
  if (unusable)
    TRY(find_cell(table, address, true, &cell));
  return cell ? fill(table, (char *)cell + field, unusable, 1) : STATUS_OK;
}

enum status guard_around(struct guard_table *table, struct address_range block,
                         struct address_range object) {
  TRY(set_cells(table, block.start, object.start, FORBIDDEN));
  TRY(set_edge(table, object.start, offsetof(struct guard_cell, before),
               object.start % GUARD_CELL_SIZE));
  TRY(set_edge(table, object.end, offsetof(struct guard_cell, after),
               -object.end % GUARD_CELL_SIZE));
  TRY(set_cells(table, object.end, block.end, FORBIDDEN));
  return table->plugin->wait_queue(table->queue);
}

enum status guard_whole(struct guard_table *table, struct address_range block, bool is_forbidden) {
  TRY(set_cells(table, block.start, block.end, is_forbidden ? FORBIDDEN : CLEAR));
  return table->plugin->wait_queue(table->queue);
}

static enum status add_root(struct guard_table *table) {
  void *entries = NULL;
  TRY(add_part(table, NULL, GUARD_ENTRIES * sizeof(uint64_t), &entries));
  table->root.on_device = entries;
  return table->plugin->wait_queue(table->queue);
}

enum status guard_table_create(const struct plugin *plugin, struct plugin_device *device,
                               struct guard_table **result, const uint64_t **root) {
  struct plugin_queue *queue;
  TRY(plugin->create_queue(device, &queue));
  struct guard_table *table = calloc(1, sizeof *table);
  if (table) {
    table->plugin = plugin;
    table->device = device;
    table->queue = queue;
  }
  enum status status = table ? add_root(table) : out_of_host_memory();
  if (!table || status != STATUS_OK) {
    plugin->destroy_queue(queue);
    free(table);
    return status;
  }
  *result = table;
  *root = table->root.on_device;
  return STATUS_OK;
}

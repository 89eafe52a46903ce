// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A mapping's shadow holds both sides' bytes as the checks last saw them. A view holds a part of
// them as they are now. The caller holds the checks' lock, and keeps the mapping from being
// removed.
#ifndef OMPWAVE_SHADOW_H
#define OMPWAVE_SHADOW_H

#include "checks/history.h"
#include "device/queue.h"

// One block, which goes with its mapping.
struct shadow {
  struct history *history;
  bool is_filled;          // false until the construct that made the mapping has copied
  const char *copied_at;   // the last copy either way; null if there was none
  const char *compared_at; // the last copy or region
  bool was_sent;           // some of it has come from the host
  bool is_dirty;           // a region has changed it since the last copy
  uint64_t differs_since;  // the time of the first target task to find the host's changed, or 0
  char *host, *device;
  char bytes[];
};

// Needs the table's lock as well.
void shadow_create(struct mapping *mapping, struct history *history);

// Reads both sides whole, for a start. Waits for the queue.
enum status shadow_fill(struct mapping *mapping, struct queue *queue);

struct range {
  size_t start, end; // in bytes, from the start of the mapping
};

static inline struct range whole_of(const struct mapping *mapping) {
  return (struct range){0, mapping->size};
}

// The part of a host range that lies in the mapping.
struct range range_in(const struct mapping *mapping, const char *host, size_t size);

// Attached pointers have their device values on both sides. Host memory that cannot be read, since
// it has been freed, counts as unchanged.
struct view {
  struct mapping *mapping;
  struct range range;
  char *host, *device;
};

// Waits for the queue.
enum status view_open(struct view *view, struct queue *queue, struct mapping *mapping,
                      struct range range);
void view_close(struct view *view);

// Bring the shadow up to date. The second says whether there was anything new.
void view_keep_host(const struct view *view, struct range range);
bool view_keep_device(const struct view *view, struct range range);

// Eight aligned bytes, or fewer at the ends of a range.
struct word {
  uint64_t host, host_before, device, device_before;
};

struct tally {
  size_t matches, words;
  size_t first; // the offset of the first match
};

// Words in which the host has a pointer never match, since a device has no use for their values.
struct tally view_count(const struct view *view, struct range range,
                        bool (*matches)(const struct word *word));

// Whether the host has filled the range as one clears or poisons a buffer: with a repeated byte, or
// with one negative number or NaN.
bool view_is_cleared(const struct view *view, struct range range);

// Whether the host's bytes differ from the shadow's. It needs no queue, and not the table's lock.
bool shadow_differs_on_host(const struct mapping *mapping);

#endif

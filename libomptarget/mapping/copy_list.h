// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The copies of one construct or routine in one direction, made with as few transfers and waits as
// they allow. An attached pointer keeps its device value on the device and its host value on the
// host.
#ifndef OMPWAVE_COPY_LIST_H
#define OMPWAVE_COPY_LIST_H

#include "device/queue.h"
#include "observe/observer.h"

struct copy {
  char *host, *device;
  size_t size;
  struct mapping *mapping; // null for the program's own memory: all such copies are of one buffer
  const char *name;
  int64_t map_type;     // of its item; 0 if it only attaches a pointer
  bool has_attachments; // set by copy_list_add
};

struct copy_list {
  struct queue *queue;
  struct observed_region *observed; // may be null
  // Null, or an arena whose twin stands in for its device memory: copies to the device fill the
  // twin and send it in one transfer, and copies to the host read what copy_list_prefetch brought.
  struct arena *staged;
  struct copy *copies;
  size_t count;
  void **buffers; // on the heap, and read by queued copies
  size_t buffer_count;
};

// With a mapping, the caller holds the table's lock. The copy keeps the mapping's storage until
// copy_list_clear, which needs the lock as well.
enum status copy_list_add(struct copy_list *list, struct copy copy);
void copy_list_clear(struct copy_list *list);

// Neither may be called with the table's lock. The copies are complete after queue_wait.
enum status copy_list_to_device(struct copy_list *list);
enum status copy_list_to_host(struct copy_list *list);

// Queues a copy of this part of the staged arena's device memory to its twin.
enum status copy_list_prefetch(struct copy_list *list, char *start, char *end);

// The queue is idle, and the list is clear.
void copy_list_destroy(struct copy_list *list);

#endif

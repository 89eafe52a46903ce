// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Merges neighbouring copies, routes each through an arena, a shared staging block or a transfer of
// its own, and keeps attached pointers apart.
#include "mapping/copy_list.h"

#include "device/allocation.h"
#include "mapping/arena.h"
#include "support/array.h"

#include <string.h>

enum {
  // Copies to the host up to this size land together in pinned memory, and share one wait.
  LARGEST_GATHERED = 64 << 10,
  GATHER_SIZE = 1 << 20,
  // Reading this many unwanted bytes between two copies is cheaper than another transfer.
  LARGEST_HOLE = 4 << 10,
};

enum status copy_list_add(struct copy_list *list, struct copy copy) {
  struct copy *grown = array_grow(list->copies, list->count, sizeof copy);
  if (!grown)
    return out_of_host_memory();
  if (copy.mapping) {
    copy.mapping->copies++;
    copy.has_attachments = copy.mapping->attachment_count > 0;
  }
  list->copies = grown;
  list->copies[list->count++] = copy;
  return STATUS_OK;
}

void copy_list_clear(struct copy_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    struct mapping *mapping = list->copies[i].mapping;
    if (mapping && --mapping->copies == 0 && mapping->state == MAPPING_LEAVING)
      pthread_cond_broadcast(&list->queue->device->mappings.changed);
  }
  list->count = 0;
}

void copy_list_destroy(struct copy_list *list) {
  for (size_t i = 0; i < list->buffer_count; i++)
    free(list->buffers[i]);
  free((void *)list->buffers);
  free(list->copies);
}

static int compare_copies(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct copy *)left)->device;
  uintptr_t b = (uintptr_t)((const struct copy *)right)->device;
  return (a > b) - (a < b);
}

// Sorts by device address, and lets a copy absorb those that touch it, which are left empty.
static void merge_neighbours(struct copy_list *list) {
  if (list->count < 2)
    return;
  qsort(list->copies, list->count, sizeof *list->copies, compare_copies);
  struct copy *open = list->copies;
  for (struct copy *copy = open + 1; copy < list->copies + list->count; copy++) {
    size_t offset = (uintptr_t)copy->device - (uintptr_t)open->device;
    if (copy->mapping != open->mapping || offset > open->size ||
        copy->host != open->host + offset) {
      open = copy;
      continue;
    }
    if (offset + copy->size > open->size)
      open->size = offset + copy->size;
    open->has_attachments |= copy->has_attachments;
    copy->size = 0;
  }
}

static struct observed_operation *observe_copy(const struct copy_list *list, enum data_kind kind,
                                               const struct copy *copy) {
  if (!list->observed)
    return NULL;
  return observe_data_begin(list->observed, &(struct data_facts){.kind = kind,
                                                                 .host_address = copy->host,
                                                                 .device_address = copy->device,
                                                                 .size = copy->size,
                                                                 .name = copy->name});
}

static struct work_times *shared_times(const struct copy_list *list, enum data_kind kind) {
  return list->observed ? combined_copy_times(list->observed, kind) : NULL;
}

static bool is_staged(const struct copy_list *list, const struct copy *copy) {
  return copy->mapping && copy->mapping->storage == STORAGE_ARENA_DEVICE &&
         copy->mapping->arena == list->staged;
}

// Where the host can itself read and write the device's side of a copy, or null.
static char *host_view(const struct copy_list *list, const struct copy *copy) {
  if (copy->mapping && copy->mapping->storage == STORAGE_ARENA_PINNED)
    return copy->device;
  return is_staged(list, copy) ? arena_twin(list->staged, copy->device) : NULL;
}

// Moves a copy's bytes between the host's variable and `bytes`, an image of the device's side.
static void move_bytes(const struct copy_list *list, const struct copy *copy, char *bytes,
                       enum data_kind direction) {
  bool to_host = direction == DATA_TO_HOST;
  struct mapping_table *table = &list->queue->device->mappings;
  const struct attachment *attachments = NULL;
  size_t count = 0, done = 0;
  if (copy->has_attachments) {
    pthread_mutex_lock(&table->lock);
    attachments = mapping_attachments_in(copy->mapping, copy->host, copy->size, &count);
  }
  for (size_t i = 0; i <= count; i++) {
    ptrdiff_t pointer = i < count ? attachments[i].host - copy->host : (ptrdiff_t)copy->size;
    if (pointer > (ptrdiff_t)done) {
      memcpy((to_host ? copy->host : bytes) + done, (to_host ? bytes : copy->host) + done,
             (size_t)pointer - done);
      done = (size_t)pointer;
    }
    // The copy may begin or end inside the pointer.
    for (; done < copy->size && (ptrdiff_t)done - pointer < (ptrdiff_t)sizeof(void *); done++)
      if (!to_host)
        bytes[done] = ((const char *)&attachments[i].device_value)[(ptrdiff_t)done - pointer];
  }
  if (copy->has_attachments)
    pthread_mutex_unlock(&table->lock);
}

static void copy_on_host(const struct copy_list *list, const struct copy *copy, char *bytes,
                         enum data_kind direction) {
  struct observed_operation *operation = observe_copy(list, direction, copy);
  move_bytes(list, copy, bytes, direction);
  observe_operation_end(operation);
}

static enum status take_buffer(struct copy_list *list, size_t size, char **buffer) {
  void **grown = (void **)array_grow((void *)list->buffers, list->buffer_count, sizeof *grown);
  if (!grown)
    return out_of_host_memory();
  list->buffers = grown;
  *buffer = list->buffers[list->buffer_count++] = malloc(size);
  return *buffer ? STATUS_OK : out_of_host_memory();
}

static enum status send(struct copy_list *list, const struct copy *copy) {
  char *bytes = copy->host;
  if (copy->has_attachments) {
    TRY(take_buffer(list, copy->size, &bytes));
    move_bytes(list, copy, bytes, DATA_TO_DEVICE);
  }
  struct observed_operation *operation = observe_copy(list, DATA_TO_DEVICE, copy);
  enum status status = queue_copy_to_device(list->queue, copy->device, bytes, copy->size,
                                            operation_times(operation));
  observe_operation_end(operation);
  return status;
}

enum status copy_list_to_device(struct copy_list *list) {
  merge_neighbours(list);
  char *start = NULL, *end = NULL; // of what is staged
  for (struct copy *copy = list->copies; copy < list->copies + list->count; copy++) {
    if (copy->size == 0)
      continue;
    char *view = host_view(list, copy);
    if (view)
      copy_on_host(list, copy, view, DATA_TO_DEVICE);
    else
      TRY(send(list, copy));
    if (is_staged(list, copy)) {
      start = start ? start : copy->device;
      end = copy->device + copy->size;
    }
  }
  if (!start)
    return STATUS_OK;
  list->queue->has_work = true;
  return list->queue->device->plugin->copy_to_device(
      list->queue->handle, start, arena_twin(list->staged, start), (size_t)(end - start),
      shared_times(list, DATA_TO_DEVICE));
}

static enum status fetch_to_pinned(struct copy_list *list, char *pinned, char *start, char *end) {
  list->queue->has_work = true;
  return list->queue->device->plugin->copy_to_host(
      list->queue->handle, pinned, start, (size_t)(end - start), shared_times(list, DATA_TO_HOST));
}

enum status copy_list_prefetch(struct copy_list *list, char *start, char *end) {
  return fetch_to_pinned(list, arena_twin(list->staged, start), start, end);
}

static enum status receive(struct copy_list *list, const struct copy *copy) {
  char *bytes = copy->host;
  if (copy->has_attachments)
    TRY(take_buffer(list, copy->size, &bytes));
  struct observed_operation *operation = observe_copy(list, DATA_TO_HOST, copy);
  enum status status =
      queue_copy_to_host(list->queue, bytes, copy->device, copy->size, operation_times(operation));
  observe_operation_end(operation);
  if (status != STATUS_OK || !copy->has_attachments)
    return status;
  TRY(queue_wait(list->queue));
  move_bytes(list, copy, bytes, DATA_TO_HOST);
  return STATUS_OK;
}

// Requests as many of the copies from `first` on as fit in `stage`, and notes in `landings`
// where each lands. Copies that lie close together share a transfer.
static enum status request_batch(struct copy_list *list, char *stage, struct copy *first,
                                 char **landings, size_t *count) {
  char *start = first->device, *end = start; // of the open transfer, which lands at `stage`
  size_t room = GATHER_SIZE;
  for (*count = 0; first + *count < list->copies + list->count; ++*count) {
    const struct copy *copy = first + *count;
    if (*count > 0 && (copy->mapping != copy[-1].mapping || copy->device > end + LARGEST_HOLE)) {
      TRY(fetch_to_pinned(list, stage, start, end));
      stage += end - start;
      room -= (size_t)(end - start);
      start = end = copy->device;
    }
    if ((size_t)(copy->device - start) + copy->size > room)
      break;
    landings[*count] = stage + (copy->device - start);
    end = copy->device + copy->size > end ? copy->device + copy->size : end;
  }
  return end > start ? fetch_to_pinned(list, stage, start, end) : STATUS_OK;
}

static enum status gather_through(struct copy_list *list, struct copy *first, char *stage,
                                  char **landings) {
  for (size_t count; first < list->copies + list->count; first += count) {
    TRY(request_batch(list, stage, first, landings, &count));
    TRY(queue_wait(list->queue));
    for (size_t i = 0; i < count; i++)
      copy_on_host(list, first + i, landings[i], DATA_TO_HOST);
  }
  return STATUS_OK;
}

// Makes the copies from `first` to the end of the list.
static enum status gather(struct copy_list *list, struct copy *first) {
  char **landings = (char **)calloc(list->count, sizeof *landings);
  if (!landings)
    return out_of_host_memory();
  void *stage;
  struct device *device = list->queue->device;
  enum status status = device_allocate(device, MEMORY_PINNED, GATHER_SIZE, &stage);
  if (status == STATUS_OK)
    status = gather_through(list, first, stage, landings);
  // After a failure a queued copy may still write to the block.
  if (status == STATUS_OK)
    device_release(device, MEMORY_PINNED, stage);
  free((void *)landings);
  return status;
}

enum status copy_list_to_host(struct copy_list *list) {
  merge_neighbours(list);
  // What is left to gather collects, in order, at the end of the list.
  struct copy *end = list->copies + list->count, *left = end;
  for (struct copy *copy = end; copy > list->copies;) {
    copy--;
    char *view = host_view(list, copy);
    if (copy->size == 0)
      continue;
    if (view) {
      copy_on_host(list, copy, view, DATA_TO_HOST);
    } else if (copy->size > LARGEST_GATHERED || list->count == 1) {
      TRY(receive(list, copy));
    } else {
      struct copy small = *copy;
      *copy = *--left;
      *left = small;
    }
  }
  return left < end ? gather(list, left) : STATUS_OK;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that copy and fill memory: plain, rectangular and asynchronous.
#include "entry/routine.h"
#include "launch/target_task.h"
#include "mapping/copy_list.h"
#include "support/array.h"
#include "support/clang_abi.h"
#include "support/host_memory.h"

#include <string.h>

enum {
  MAX_DIMENSIONS = 15,
  // Between devices that cannot reach each other, a copy goes through the host in such pieces.
  RELAY_SIZE = 16 << 20,
  ROWS_AT_ONCE = 1 << 16,
};

struct side {
  struct device *device; // null for the host
  char *first;           // byte of the block
  size_t strides[MAX_DIMENSIONS];
};

// A block of `counts[0]` by ... by `counts[rank - 1]` rows. A plain copy has rank 0: one row.
struct request {
  struct routine routine;
  struct side to, from;
  int rank;
  size_t counts[MAX_DIMENSIONS];
  size_t row_size;
  bool is_fill; // which has no `from`
  uint8_t value;
};

static enum status fill_row(const struct request *request, struct copy_list *list, char *to) {
  list->queue->has_work = true;
  return request->to.device->plugin->fill(list->queue->handle, to, request->value,
                                          request->row_size);
}

static enum status relay(struct queue *source, struct queue *target, char *buffer, char *to,
                         const char *from, size_t size) {
  for (size_t done = 0, piece; done < size; done += piece) {
    piece = size - done < RELAY_SIZE ? size - done : RELAY_SIZE;
    TRY(queue_copy_to_host(source, buffer, from + done, piece, NULL));
    TRY(queue_wait(source));
    TRY(queue_copy_to_device(target, to + done, buffer, piece, NULL));
    TRY(queue_wait(target));
  }
  return STATUS_OK;
}

static enum status copy_through_host(struct queue *source, struct device *device, char *to,
                                     const char *from, size_t size) {
  struct queue *target;
  TRY(queue_borrow(device, &target));
  char *buffer = malloc(size < RELAY_SIZE ? size : RELAY_SIZE);
  enum status status =
      buffer ? relay(source, target, buffer, to, from, size) : out_of_host_memory();
  queue_return(target);
  free(buffer);
  return status;
}

static enum status copy_between(const struct request *request, struct copy_list *list, char *to,
                                const char *from) {
  struct device *source = request->from.device, *target = request->to.device;
  size_t size = request->row_size;
  struct observed_operation *operation = routine_operation(
      list->observed, (struct data_facts){DATA_BETWEEN, .device_address = from, .size = size,
                                          .peer = target->number, .peer_address = to});
  enum status status;
  if (source == target || (source->plugin == target->plugin &&
                           source->plugin->can_reach(source->handle, target->handle))) {
    list->queue->has_work = true;
    status = source->plugin->copy_between(list->queue->handle, target->handle, to, from, size,
                                          operation_times(operation));
  } else {
    status = copy_through_host(list->queue, target, to, from, size);
  }
  observe_operation_end(operation);
  return status;
}

static enum status flush_rows(const struct request *request, struct copy_list *list) {
  if (list->count)
    TRY(request->to.device ? copy_list_to_device(list) : copy_list_to_host(list));
  copy_list_clear(list);
  return queue_wait(list->queue);
}

static enum status copy_row(const struct request *request, struct copy_list *list, char *to,
                            char *from) {
  if (!list->queue) {
    if (request->is_fill)
      memset(to, request->value, request->row_size);
    else
      memmove(to, from, request->row_size);
    return STATUS_OK;
  }
  if (request->is_fill)
    return fill_row(request, list, to);
  if (request->to.device && request->from.device)
    return copy_between(request, list, to, from);
  if (list->count == ROWS_AT_ONCE)
    TRY(flush_rows(request, list));
  return copy_list_add(list, request->to.device
                                 ? (struct copy){from, to, .size = request->row_size}
                                 : (struct copy){to, from, .size = request->row_size});
}

static enum status copy_block(const struct request *request, struct copy_list *list, int dimension,
                              char *to, char *from) {
  if (dimension == request->rank)
    return request->row_size ? copy_row(request, list, to, from) : STATUS_OK;
  for (size_t i = 0; i < request->counts[dimension]; i++)
    TRY(copy_block(request, list, dimension + 1, to + i * request->to.strides[dimension],
                   from + i * request->from.strides[dimension]));
  return STATUS_OK;
}

static enum status perform(const struct request *request) {
  struct copy_list list = {0};
  struct device *device = request->from.device ? request->from.device : request->to.device;
  if (!device)
    return copy_block(request, &list, 0, request->to.first, request->from.first);
  TRY(queue_borrow(device, &list.queue));
  list.observed = routine_begin(request->routine, device);
  enum status status = copy_block(request, &list, 0, request->to.first, request->from.first);
  if (status == STATUS_OK)
    status = flush_rows(request, &list);
  queue_return(list.queue);
  routine_end(list.observed);
  copy_list_destroy(&list);
  return status;
}

// A task has no caller to return a failure to.
static void perform_in_task(void *argument) {
  const struct request *request = argument;
  if (routine_result(request->routine, perform(request)))
    end_program(EXIT_FAILURE);
}

static enum status start(struct request *request, int depend_count, void *const *depend_objects) {
  if (depend_count < 0 || (depend_count > 0 && !depend_objects))
    return fail("there is no list of %d depend objects", depend_count);
  request->routine.is_async = true;
  return target_task_spawn(perform_in_task, request, sizeof *request, depend_count, depend_objects)
             ? STATUS_OK
             : out_of_host_memory();
}

static enum status read_side(struct side *side, const char *role, const void *address,
                             size_t offset, int number, size_t size) {
  TRY(device_for_routine(number, &side->device));
  if (!address && size)
    return fail("the %s is a null pointer", role);
  side->first = address ? (char *)address + offset : NULL;
  if (!side->device && size && is_device_only(side->first))
    return fail("the %s, %p, is in a device's memory, but its device number is the host's", role,
                address);
  return STATUS_OK;
}

static enum status read_copy(struct request *request, void *to, const void *from, size_t size,
                             size_t to_offset, size_t from_offset, int to_device, int from_device) {
  request->row_size = size;
  TRY(read_side(&request->to, "destination", to, to_offset, to_device, size));
  return read_side(&request->from, "source", from, from_offset, from_device, size);
}

EXPORT int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset,
                             size_t from_offset, int to_device, int from_device) {
  struct request request = {.routine = THIS_ROUTINE};
  enum status status =
      read_copy(&request, to, from, size, to_offset, from_offset, to_device, from_device);
  return routine_result(request.routine, status == STATUS_OK ? perform(&request) : status);
}

EXPORT int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                                   size_t from_offset, int to_device, int from_device,
                                   int depend_count, void *const *depend_objects) {
  struct request request = {.routine = THIS_ROUTINE};
  enum status status =
      read_copy(&request, to, from, size, to_offset, from_offset, to_device, from_device);
  if (status == STATUS_OK)
    status = start(&request, depend_count, depend_objects);
  return routine_result(request.routine, status);
}

// The arguments that the two rectangular routines share.
struct rectangle {
  size_t element_size;
  int rank;
  const size_t *volume;
  struct array {
    const void *address;
    const size_t *offsets, *dimensions;
    int device;
  } to, from;
};

static enum status read_array(struct side *side, const char *role, const struct array *array,
                              const struct rectangle *rectangle) {
  if (!array->offsets || !array->dimensions)
    return fail("the %s has no offsets or no dimensions", role);
  size_t stride = rectangle->element_size, offset = 0;
  for (int i = rectangle->rank - 1; i >= 0; i--) {
    size_t length = array->dimensions[i], first = array->offsets[i];
    // The outermost length places nothing, and programs are careless with it.
    if (i > 0 && (first > length || rectangle->volume[i] > length - first))
      return fail("%zu elements from %zu on do not fit in the %zu of dimension %d of the %s",
                  rectangle->volume[i], first, length, i, role);
    side->strides[i] = stride;
    offset += first * stride;
    stride *= length;
  }
  return read_side(side, role, array->address, offset, array->device, rectangle->element_size);
}

static enum status read_rectangle(struct request *request, const struct rectangle *rectangle) {
  if (rectangle->rank < 1 || rectangle->rank > MAX_DIMENSIONS)
    return fail("the arrays have %d dimensions, and can have from 1 to %d", rectangle->rank,
                MAX_DIMENSIONS);
  if (!rectangle->volume || rectangle->element_size == 0)
    return fail("there is no volume, or its elements have no size");
  TRY(read_array(&request->to, "destination", &rectangle->to, rectangle));
  TRY(read_array(&request->from, "source", &rectangle->from, rectangle));
  memcpy(request->counts, rectangle->volume, (size_t)rectangle->rank * sizeof(size_t));
  // A row takes in every dimension whose elements follow each other on both sides.
  request->row_size = rectangle->element_size;
  for (request->rank = rectangle->rank;
       request->rank > 0 && request->to.strides[request->rank - 1] == request->row_size &&
       request->from.strides[request->rank - 1] == request->row_size;)
    request->row_size *= request->counts[--request->rank];
  return STATUS_OK;
}

// With two null pointers, both routines tell how many dimensions they take.
EXPORT int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank,
                                  const size_t *volume, const size_t *to_offsets,
                                  const size_t *from_offsets, const size_t *to_dimensions,
                                  const size_t *from_dimensions, int to_device, int from_device) {
  if (!to && !from)
    return MAX_DIMENSIONS;
  struct request request = {.routine = THIS_ROUTINE};
  enum status status = read_rectangle(
      &request, &(struct rectangle){element_size, rank, volume,
                                    .to = {to, to_offsets, to_dimensions, to_device},
                                    .from = {from, from_offsets, from_dimensions, from_device}});
  return routine_result(request.routine, status == STATUS_OK ? perform(&request) : status);
}

EXPORT int omp_target_memcpy_rect_async(void *to, const void *from, size_t element_size, int rank,
                                        const size_t *volume, const size_t *to_offsets,
                                        const size_t *from_offsets, const size_t *to_dimensions,
                                        const size_t *from_dimensions, int to_device,
                                        int from_device, int depend_count,
                                        void *const *depend_objects) {
  if (!to && !from)
    return MAX_DIMENSIONS;
  struct request request = {.routine = THIS_ROUTINE};
  enum status status = read_rectangle(
      &request, &(struct rectangle){element_size, rank, volume,
                                    .to = {to, to_offsets, to_dimensions, to_device},
                                    .from = {from, from_offsets, from_dimensions, from_device}});
  if (status == STATUS_OK)
    status = start(&request, depend_count, depend_objects);
  return routine_result(request.routine, status);
}

static enum status read_fill(struct request *request, void *to, int value, size_t size,
                             int device) {
  request->is_fill = true;
  request->value = (uint8_t)value;
  request->row_size = size;
  return read_side(&request->to, "destination", to, 0, device, size);
}

EXPORT void *omp_target_memset(void *to, int value, size_t size, int device) {
  struct request request = {.routine = THIS_ROUTINE};
  enum status status = read_fill(&request, to, value, size, device);
  if (status == STATUS_OK)
    status = perform(&request);
  return routine_result(request.routine, status) ? NULL : to;
}

EXPORT void *omp_target_memset_async(void *to, int value, size_t size, int device, int depend_count,
                                     void *const *depend_objects) {
  struct request request = {.routine = THIS_ROUTINE};
  enum status status = read_fill(&request, to, value, size, device);
  if (status == STATUS_OK)
    status = start(&request, depend_count, depend_objects);
  return routine_result(request.routine, status) ? NULL : to;
}

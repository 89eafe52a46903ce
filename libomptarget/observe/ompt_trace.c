// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points that a tool finds through the `lookup` of its device_initialize callback. A
// buffer is an array of ompt_record_ompt_t, and a cursor is the address of one.
#include "observe/ompt_trace.h"

#include "common/clock.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define BIT(type) (UINT64_C(1) << (type))
#define PLAIN_TYPES                                                                                \
  (BIT(ompt_callback_target) | BIT(ompt_callback_target_data_op) | BIT(ompt_callback_target_submit))
#define EMI_DISTANCE (ompt_callback_target_emi - ompt_callback_target)
#define TRACED_TYPES (PLAIN_TYPES | PLAIN_TYPES << EMI_DISTANCE)
_Static_assert(ompt_callback_target_data_op + EMI_DISTANCE == ompt_callback_target_data_op_emi &&
                   ompt_callback_target_submit + EMI_DISTANCE == ompt_callback_target_submit_emi,
               "the two forms are numbered alike");

struct traced_device {
  struct traced_device *next;
  int number;
  int compute_units;
  double wtime_offset; // omp_get_wtime() less the device's time, in seconds
  _Atomic uint64_t enabled_types;
  atomic_bool started, paused;

  // Guards what follows. Recursive, since the tool may call in from its buffer callbacks.
  pthread_mutex_t lock;
  ompt_callback_buffer_request_t request;
  ompt_callback_buffer_complete_t complete;
  char *buffer;
  size_t capacity, used;
};

// Entries are never removed, since a tool may keep its handle past the device's end.
static _Atomic(struct traced_device *) devices;

static struct traced_device *find_device(int number) {
  struct traced_device *device = devices;
  while (device && device->number != number)
    device = device->next;
  return device;
}

static void return_buffer(struct traced_device *device) {
  char *buffer = device->buffer;
  size_t used = device->used;
  device->buffer = NULL;
  device->capacity = device->used = 0;
  if (buffer)
    device->complete(device->number, buffer, used, (uintptr_t)buffer, /*buffer_owned=*/1);
}

static bool has_room(const struct traced_device *device) {
  return device->buffer && device->capacity - device->used >= sizeof(ompt_record_ompt_t);
}

// A tool that has no buffer to give loses this record, and is asked again for the next.
static void append(struct traced_device *device, const ompt_record_ompt_t *record) {
  if (!device->buffer) {
    ompt_buffer_t *buffer = NULL;
    size_t capacity = 0;
    device->request(device->number, &buffer, &capacity);
    device->buffer = capacity > 0 ? buffer : NULL;
    device->capacity = capacity;
  }
  if (has_room(device)) {
    memcpy(device->buffer + device->used, record, sizeof *record);
    device->used += sizeof *record;
  }
  if (!has_room(device))
    return_buffer(device);
}

static int get_device_num_procs(ompt_device_t *handle) {
  const struct traced_device *device = handle;
  return device ? device->compute_units : 0;
}

// The plugins convert the device's timestamps to the host's clock.
static ompt_device_time_t get_device_time(ompt_device_t *handle) {
  return handle ? monotonic_nanoseconds() : ompt_time_none;
}

static double translate_time(ompt_device_t *handle, ompt_device_time_t time) {
  const struct traced_device *device = handle;
  return device ? (double)time * 1e-9 + device->wtime_offset : 0;
}

static ompt_set_result_t set_trace_ompt(ompt_device_t *handle, unsigned enable, unsigned type) {
  struct traced_device *device = handle;
  if (!device || type > ompt_callback_error)
    return ompt_set_error;
  uint64_t types = type == 0 ? TRACED_TYPES : BIT(type) & TRACED_TYPES;
  if (!types)
    return ompt_set_never;
  if (enable)
    device->enabled_types |= types;
  else
    device->enabled_types &= ~types;
  return ompt_set_always;
}

static ompt_set_result_t set_trace_native(ompt_device_t *handle, int enable, int flags) {
  (void)enable, (void)flags;
  return handle ? ompt_set_never : ompt_set_error;
}

static int start_trace(ompt_device_t *handle, ompt_callback_buffer_request_t request,
                       ompt_callback_buffer_complete_t complete) {
  struct traced_device *device = handle;
  if (!device || !request || !complete)
    return 0;
  pthread_mutex_lock(&device->lock);
  return_buffer(device);
  device->request = request;
  device->complete = complete;
  device->paused = false;
  device->started = true;
  pthread_mutex_unlock(&device->lock);
  return 1;
}

static int pause_trace(ompt_device_t *handle, int begin_pause) {
  struct traced_device *device = handle;
  if (!device)
    return 0;
  device->paused = begin_pause != 0;
  return 1;
}

static int flush_trace(ompt_device_t *handle) {
  struct traced_device *device = handle;
  if (!device)
    return 0;
  pthread_mutex_lock(&device->lock);
  return_buffer(device);
  pthread_mutex_unlock(&device->lock);
  return 1;
}

static int stop_trace(ompt_device_t *handle) {
  struct traced_device *device = handle;
  if (device)
    device->started = false;
  return flush_trace(handle);
}

static int advance_buffer_cursor(ompt_device_t *handle, ompt_buffer_t *buffer, size_t size,
                                 ompt_buffer_cursor_t current, ompt_buffer_cursor_t *next) {
  (void)handle;
  ompt_buffer_cursor_t following = current + sizeof(ompt_record_ompt_t);
  if (!next || current < (uintptr_t)buffer ||
      following + sizeof(ompt_record_ompt_t) > (uintptr_t)buffer + size)
    return 0;
  *next = following;
  return 1;
}

static ompt_record_ompt_t *get_record_ompt(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  size_t offset = current - (uintptr_t)buffer;
  if (!buffer || current < (uintptr_t)buffer || offset % sizeof(ompt_record_ompt_t) != 0)
    return NULL;
  return (ompt_record_ompt_t *)((char *)buffer + offset);
}

static ompt_record_t get_record_type(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  return get_record_ompt(buffer, current) ? ompt_record_ompt : ompt_record_invalid;
}

ompt_interface_fn_t trace_lookup(const char *name) {
#define ENTRY(function)                                                                            \
  {                                                                                                \
    "ompt_" #function, (ompt_interface_fn_t)(function)                                             \
  }
  static const struct {
    const char *name;
    ompt_interface_fn_t function;
  } entries[] = {
      ENTRY(get_device_num_procs),  ENTRY(get_device_time),  ENTRY(translate_time),
      ENTRY(set_trace_ompt),        ENTRY(set_trace_native), ENTRY(start_trace),
      ENTRY(pause_trace),           ENTRY(flush_trace),      ENTRY(stop_trace),
      ENTRY(advance_buffer_cursor), ENTRY(get_record_type),  ENTRY(get_record_ompt),
  };
#undef ENTRY
  for (size_t i = 0; name && i < sizeof entries / sizeof *entries; i++)
    if (strcmp(name, entries[i].name) == 0)
      return entries[i].function;
  return NULL;
}

ompt_device_t *trace_add_device(int number, const struct device_properties *properties) {
  struct traced_device *device = malloc(sizeof *device);
  if (!device)
    return NULL;
  *device = (struct traced_device){
      .next = devices,
      .number = number,
      .compute_units = (int)properties->compute_units,
      .wtime_offset = omp_get_wtime() - (double)monotonic_nanoseconds() * 1e-9,
      .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
  };
  while (!atomic_compare_exchange_weak(&devices, &device->next, device)) {
  }
  return device;
}

void trace_end_device(int number) { stop_trace(find_device(number)); }

bool trace_is_on(int number) {
  const struct traced_device *device = find_device(number);
  return device && device->started && !device->paused;
}

void trace_record(int number, const ompt_record_ompt_t *record) {
  struct traced_device *device = find_device(number);
  ompt_record_ompt_t named = *record;
  uint64_t enabled = device->enabled_types;
  if (!(enabled & BIT(named.type)))
    named.type += EMI_DISTANCE;
  if (!(enabled & BIT(named.type)))
    return;
  pthread_mutex_lock(&device->lock);
  if (device->started)
    append(device, &named);
  pthread_mutex_unlock(&device->lock);
}

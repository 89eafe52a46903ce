// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ROCr's queues, and what passes between it and the packet processor: doorbells, signals, requests
// for scratch, and errors.
#include "driver/queues.h"

#include "driver/code.h"
#include "driver/events.h"
#include "driver/sdma.h"
#include "gpu/scheduler.h"
#include "memory/regions.h"

#include <stdlib.h>

// What the firmware stores in a queue's queue_inactive_signal. ROCr answers with 0.
enum { NEEDS_SCRATCH_WAVE64 = 1, RETURNS_SCRATCH = 0x200, NEEDS_SCRATCH_WAVE32 = 0x400 };

#define NOT_RUNG UINT64_MAX

typedef enum {
  SCRATCH_SETTLED,
  SCRATCH_REQUESTED,
  SCRATCH_IN_SINGLE_USE, // by the dispatch in flight
  SCRATCH_RETURNED,
} scratch_state;

typedef struct {
  queue queue; // first
  uint64_t doorbell;
  uint64_t rung;         // guarded by the scheduler's lock
  scratch_state scratch; // likewise
  volatile int64_t *error_reason;
  uint32_t error_event;
} aql_queue;

// A queue's id is the address of this.
typedef struct {
  union {
    aql_queue aql;
    sdma_queue sdma;
  };
  bool is_aql;
} driver_queue;

static amd_signal_t *find_signal(const agent *gpu, hsa_signal_t handle) {
  window found;
  if (!window_find(gpu, handle.handle, BY_COPY, &found) ||
      found.end - handle.handle < sizeof(amd_signal_t))
    return NULL;
  amd_signal_t *signal = as_pointer(handle.handle + found.to_storage);
  return signal->kind == AMD_SIGNAL_KIND_USER ? signal : NULL;
}

static hsa_signal_value_t watch_signal(amd_signal_t *signal) {
  return __atomic_load_n(&signal->value, __ATOMIC_SEQ_CST);
}

// A waiter may destroy the signal as soon as it has changed.
static void complete_signal(amd_signal_t *signal) {
  uint32_t event = signal->event_mailbox_ptr ? signal->event_id : 0;
  __atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
  events_signal(event);
}

// One store to the doorbell may hide another, so any of them has the processor read the write
// index.
static uint64_t rung(queue *queue) {
  aql_queue *self = (aql_queue *)queue;
  if (__atomic_load_n(&self->doorbell, __ATOMIC_RELAXED) != NOT_RUNG) {
    __atomic_exchange_n(&self->doorbell, NOT_RUNG, __ATOMIC_SEQ_CST);
    self->rung = __atomic_load_n(&queue->shared->write_dispatch_id, __ATOMIC_SEQ_CST);
  }
  return MIN(self->rung, queue->shared->read_dispatch_id + queue->size);
}

static amd_signal_t *inactive_signal(const queue *queue) {
  return as_pointer(queue->shared->queue_inactive_signal.handle);
}

static void interrupt_runtime(queue *queue, hsa_signal_value_t request) {
  __atomic_store_n(&inactive_signal(queue)->value, request, __ATOMIC_SEQ_CST);
  events_signal(inactive_signal(queue)->event_id);
}

static bool scratch_is_single_use(const queue *queue) {
  return __atomic_load_n(&queue->shared->queue_properties, __ATOMIC_ACQUIRE) &
         AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE;
}

static bool is_wave32(const agent *gpu, const hsa_kernel_dispatch_packet_t *packet) {
  window found;
  if (!gpu->isa.has_wave32 || !window_find(gpu, packet->kernel_object, BY_COPY, &found))
    return false;
  const kernel_descriptor *kernel = as_pointer(packet->kernel_object + found.to_storage);
  return kernel->properties & KERNEL_WAVE32;
}

// ROCr looks for the packet at the read index, and takes the old scratch away, so the queue drains
// before it asks.
static bool dispatch_awaits_scratch(aql_queue *self, const hsa_kernel_dispatch_packet_t *packet) {
  queue *queue = &self->queue;
  bool wave32 = is_wave32(queue->gpu, packet);
  if ((uint64_t)packet->private_segment_size * (wave32 ? 32 : 64) <=
      (uint64_t)queue->shared->scratch_wave64_lane_byte_size * 64) {
    if (scratch_is_single_use(queue))
      self->scratch = SCRATCH_IN_SINGLE_USE;
    return false;
  }
  if (!queue->dispatches_in_flight) {
    self->scratch = SCRATCH_REQUESTED;
    queue->scratch_requests++;
    interrupt_runtime(queue, wave32 ? NEEDS_SCRATCH_WAVE32 : NEEDS_SCRATCH_WAVE64);
  }
  return true;
}

static bool awaits_scratch(queue *queue, const hsa_kernel_dispatch_packet_t *next) {
  aql_queue *self = (aql_queue *)queue;
  if (self->scratch == SCRATCH_IN_SINGLE_USE) {
    if (!queue->dispatches_in_flight) {
      self->scratch = SCRATCH_RETURNED;
      interrupt_runtime(queue, RETURNS_SCRATCH);
    }
    return true;
  }
  if ((self->scratch == SCRATCH_REQUESTED && watch_signal(inactive_signal(queue))) ||
      (self->scratch == SCRATCH_RETURNED && scratch_is_single_use(queue)))
    return true;
  self->scratch = SCRATCH_SETTLED;
  return next && next->private_segment_size && dispatch_awaits_scratch(self, next);
}

// The kernel's exception codes, each of which ROCr turns back into the status.
static unsigned exception_code(hsa_status_t status) {
  static const struct {
    int status;
    unsigned code;
  } codes[] = {
      {HSA_STATUS_ERROR_EXCEPTION, 2},
      {HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION, 4},
      {HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION, 6},
      {HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS, 16},
      {HSA_STATUS_ERROR_INVALID_ALLOCATION, 17},
      {HSA_STATUS_ERROR_INVALID_CODE_OBJECT, 18},
      {HSA_STATUS_ERROR_INVALID_PACKET_FORMAT, 20},
      {HSA_STATUS_ERROR_INVALID_SIGNAL, 20},
      {HSA_STATUS_ERROR_INVALID_ARGUMENT, 21},
      {HSA_STATUS_ERROR_INVALID_ISA, 22},
  };
  enum { CANNOT_PREEMPT = 30 };
  for (size_t i = 0; i < COUNT_OF(codes); i++)
    if (codes[i].status == (int)status)
      return codes[i].code;
  return CANNOT_PREEMPT;
}

static void raise_queue_error(queue *queue, hsa_status_t status) {
  const aql_queue *self = (aql_queue *)queue;
  __atomic_fetch_or(self->error_reason, INT64_C(1) << (exception_code(status) - 1),
                    __ATOMIC_SEQ_CST);
  events_signal(self->error_event);
}

const front_end_table driver_front_end = {.needs_polling = true,
                                          .find_signal = find_signal,
                                          .watch_signal = watch_signal,
                                          .complete_signal = complete_signal,
                                          .interrupt = events_read_mailboxes,
                                          .rung = rung,
                                          .awaits_scratch = awaits_scratch,
                                          .raise_queue_error = raise_queue_error,
                                          .raise_memory_fault = events_raise_memory_fault,
                                          .find_code = code_find};

// The firmware finds the amd_queue_t from the address of its read index.
static bool start_aql(aql_queue *self, const agent *gpu, const HsaEvent *event,
                      HsaQueueResource *resources) {
  *self = (aql_queue){.doorbell = NOT_RUNG,
                      .error_reason = resources->ErrorReason,
                      .error_event = event ? event->EventId : 0};
  queue_init(&self->queue, gpu,
             as_pointer(resources->QueueRptrValue - offsetof(amd_queue_t, read_dispatch_id)));
  resources->Queue_DoorBell_aql = &self->doorbell;
  if (scheduler_add_queue(&self->queue))
    return true;
  queue_release(&self->queue);
  return false;
}

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 percentage,
                                HSA_QUEUE_PRIORITY priority, void *ring, HSAuint64 ring_bytes,
                                HsaEvent *event, HsaQueueResource *resources) {
  (void)percentage, (void)priority;
  bool is_aql = type == HSA_QUEUE_COMPUTE_AQL;
  REQUIRE(gpu_at(node), INVALID_NODE_UNIT);
  REQUIRE(is_aql ? resources->ErrorReason != NULL : type == HSA_QUEUE_SDMA, NOT_SUPPORTED);
  driver_queue *created = allocate(sizeof *created);
  created->is_aql = is_aql;
  if (!is_aql) {
    sdma_start(&created->sdma, gpu_at(node), ring, ring_bytes);
    resources->Queue_read_ptr_aql = &created->sdma.read_index;
    resources->Queue_write_ptr_aql = &created->sdma.write_index;
    resources->Queue_DoorBell_aql = &created->sdma.doorbell;
  } else if (!start_aql(&created->aql, gpu_at(node), event, resources)) {
    free(created);
    return HSAKMT_STATUS_OUT_OF_RESOURCES;
  }
  resources->QueueId = as_address(created);
  return HSAKMT_STATUS_SUCCESS;
}

// ROCr suspends a queue after an error only, so that is for good. Priorities have no effect.
HSAKMT_STATUS hsaKmtUpdateQueue(HSA_QUEUEID id, HSAuint32 percentage, HSA_QUEUE_PRIORITY priority,
                                void *ring, HSAuint64 ring_bytes, HsaEvent *event) {
  (void)priority, (void)ring, (void)ring_bytes, (void)event;
  driver_queue *changed = as_pointer(id);
  if (changed->is_aql && !percentage)
    queue_halt(&changed->aql.queue);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  driver_queue *destroyed = as_pointer(id);
  if (destroyed->is_aql) {
    scheduler_remove_queue(&destroyed->aql.queue);
    queue_release(&destroyed->aql.queue);
  } else {
    scheduler_remove_engine(&destroyed->sdma.engine);
  }
  free(destroyed);
  return HSAKMT_STATUS_SUCCESS;
}

// What the handler would do, the simulator does itself when a wave traps.
HSAKMT_STATUS hsaKmtSetTrapHandler(HSAuint32 node, void *code, HSAuint64 code_bytes, void *buffer,
                                   HSAuint64 buffer_bytes) {
  (void)code, (void)code_bytes, (void)buffer, (void)buffer_bytes;
  return gpu_at(node) ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_NODE_UNIT;
}

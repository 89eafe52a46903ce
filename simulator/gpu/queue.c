// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The packet processor. A free slot of the ring is filled with poison, so a field that the producer
// had not written when it published the header shows.
#include "gpu/queue.h"

#include "gpu/stale_cache.h"
#include "gpu/units.h"
#include "memory/regions.h"

#include <inttypes.h>
#include <stdlib.h>

enum { POISON = 0xeb };

typedef struct {
  const char *name;
  size_t offset, bytes;
} field;

#define FIELD(type, name) {#name, offsetof(type, name), sizeof(((type *)0)->name)}
#define DISPATCH_FIELD(name) FIELD(hsa_kernel_dispatch_packet_t, name)
#define BARRIER_FIELD(name) FIELD(hsa_barrier_and_packet_t, name)

static const field dispatch_fields[] = {
    DISPATCH_FIELD(setup),
    DISPATCH_FIELD(workgroup_size_x),
    DISPATCH_FIELD(workgroup_size_y),
    DISPATCH_FIELD(workgroup_size_z),
    DISPATCH_FIELD(grid_size_x),
    DISPATCH_FIELD(grid_size_y),
    DISPATCH_FIELD(grid_size_z),
    DISPATCH_FIELD(private_segment_size),
    DISPATCH_FIELD(group_segment_size),
    DISPATCH_FIELD(kernel_object),
    DISPATCH_FIELD(kernarg_address),
    DISPATCH_FIELD(completion_signal),
};

static const field barrier_fields[] = {
    BARRIER_FIELD(dep_signal[0]), BARRIER_FIELD(dep_signal[1]), BARRIER_FIELD(dep_signal[2]),
    BARRIER_FIELD(dep_signal[3]), BARRIER_FIELD(dep_signal[4]), BARRIER_FIELD(completion_signal),
};

static void clear_slot(packet *slot) {
  memset((char *)slot + sizeof slot->header, POISON, sizeof *slot - sizeof slot->header);
  __atomic_store_n(&slot->header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
}

queue *queue_create(const agent *gpu, uint32_t size, hsa_queue_type32_t type) {
  static atomic_uint_fast64_t ids;
  signal_object *doorbell = signal_create(AMD_SIGNAL_KIND_DOORBELL, -1);
  if (!doorbell)
    return NULL;
  char *memory = as_pointer(region_create((region){.bytes = PAGE_BYTES + size * sizeof(packet),
                                                   .kind = REGION_INTERNAL,
                                                   .owner = cpu_agent(),
                                                   .accessible = ALL_AGENTS}));
  if (!memory) {
    signal_destroy(doorbell);
    return NULL;
  }
  queue *created = allocate(sizeof *created);
  *created = (queue){.shared = (amd_queue_t *)memory,
                     .ring = (packet *)(memory + PAGE_BYTES),
                     .size = size,
                     .gpu = gpu,
                     .doorbell = doorbell,
                     .finished = allocate(size * sizeof(bool))};
  *created->shared = (amd_queue_t){.hsa_queue = {.type = type,
                                                 .features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                                                 .base_address = created->ring,
                                                 .doorbell_signal = signal_handle(doorbell),
                                                 .size = size,
                                                 .id = ids++},
                                   .group_segment_aperture_base_hi = LDS_APERTURE,
                                   .private_segment_aperture_base_hi = SCRATCH_APERTURE,
                                   .max_cu_id = gpu->compute_units - 1,
                                   .max_wave_id = gpu->chip->design->waves - 1,
                                   .read_dispatch_id_field_base_byte_offset =
                                       offsetof(amd_queue_t, read_dispatch_id),
                                   .queue_properties = AMD_QUEUE_PROPERTIES_IS_PTR64};
  doorbell->shared.queue_ptr = created->shared;
  for (uint32_t i = 0; i < size; i++)
    clear_slot(&created->ring[i]);
  return created;
}

void queue_destroy(queue *queue) {
  signal_destroy(queue->doorbell);
  region_destroy(as_address(queue->shared), REGION_INTERNAL);
  free(queue->finished);
  free(queue);
}

void queue_raise(const queue *queue, hsa_status_t status) {
  callbacks_raise_queue_error(queue->callback, status, &queue->shared->hsa_queue,
                              queue->callback_data);
}

static void reject(queue *queue, uint64_t id, const symbol *kernel, const refusal *refusal) {
  if (!queue_halt(queue))
    return;
  say("packet %" PRIu64 " of queue %" PRIu64 " is refused: %s", id, queue->shared->hsa_queue.id,
      refusal->reason);
  if (kernel)
    say("  it launches kernel %.*s", kernel_name_length(kernel), kernel->name);
  queue_raise(queue, refusal->status);
}

static packet *slot_of(const queue *queue, uint64_t id) { return &queue->ring[id % queue->size]; }

static unsigned type_of(const packet *slot) {
  return bit_field(__atomic_load_n(&slot->header, __ATOMIC_ACQUIRE), HSA_PACKET_HEADER_TYPE,
                   HSA_PACKET_HEADER_WIDTH_TYPE);
}

static hsa_fence_scope_t fence_scope(const packet *slot, unsigned first_bit) {
  return bit_field(slot->header, first_bit, HSA_PACKET_HEADER_WIDTH_SCACQUIRE_FENCE_SCOPE);
}

// One past the highest packet for which the doorbell has rung.
static uint64_t rung(const queue *queue) { return (uint64_t)signal_load(queue->doorbell) + 1; }

static bool is_whole(const packet *slot, const field *fields, size_t count, refusal *refusal) {
  const uint64_t poison = POISON * UINT64_C(0x0101010101010101);
  for (const field *each = fields; each < fields + count; each++)
    if (!memcmp((const char *)slot + each->offset, &poison, each->bytes))
      return refuse(refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                    "it was published before it was whole: %s is not written", each->name);
  return true;
}

static bool is_well_formed(const packet *slot, refusal *refusal) {
  switch (type_of(slot)) {
  case HSA_PACKET_TYPE_KERNEL_DISPATCH:
    return is_whole(slot, dispatch_fields, COUNT_OF(dispatch_fields), refusal);
  case HSA_PACKET_TYPE_BARRIER_AND:
  case HSA_PACKET_TYPE_BARRIER_OR:
    return is_whole(slot, barrier_fields, COUNT_OF(barrier_fields), refusal);
  default:
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                  "its type, %u, is neither a kernel dispatch nor a barrier", type_of(slot));
  }
}

// A packet belongs to the processor from the moment that its header is valid, rung or not.
static void inspect_new_packets(queue *queue) {
  refusal refusal;
  uint64_t limit = queue->shared->read_dispatch_id + queue->size;
  if (rung(queue) > limit) {
    refuse(&refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
           "queue overrun: the queue holds %u packets, and the read index is still %" PRIu64,
           queue->size, queue->shared->read_dispatch_id);
    reject(queue, rung(queue) - 1, NULL, &refusal);
  }
  for (; !queue->halted && queue->inspected < limit; queue->inspected++) {
    const packet *slot = slot_of(queue, queue->inspected);
    if (type_of(slot) == HSA_PACKET_TYPE_INVALID)
      return;
    if (!is_well_formed(slot, &refusal))
      reject(queue, queue->inspected, NULL, &refusal);
  }
}

static bool find_signal(queue *queue, uint64_t id, hsa_signal_t handle, signal_object **signal) {
  *signal = signal_of(handle);
  if (*signal || !handle.handle)
    return true;
  refusal refusal;
  refuse(&refusal, HSA_STATUS_ERROR_INVALID_SIGNAL, "%#" PRIx64 " is no live signal",
         handle.handle);
  reject(queue, id, NULL, &refusal);
  return false;
}

// Kernels read their packet in the ring, so its slot is freed no earlier than this.
static void complete(queue *queue, uint64_t id, uint64_t start_ticks) {
  const packet *slot = slot_of(queue, id);
  signal_object *signal;
  if (!find_signal(queue, id, slot->dispatch.completion_signal, &signal))
    return;
  if (machine.stale_caches)
    stale_cache_release(queue->gpu, fence_scope(slot, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE));
  queue->finished[id % queue->size] = true;
  uint64_t read = queue->shared->read_dispatch_id;
  for (; queue->finished[read % queue->size]; read++) {
    queue->finished[read % queue->size] = false;
    clear_slot(slot_of(queue, read));
  }
  tsan_release(queue->shared);
  __atomic_store_n(&queue->shared->read_dispatch_id, read, __ATOMIC_SEQ_CST);
  if (!signal)
    return;
  if (queue->shared->queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
    signal->shared.start_ts = start_ticks;
    signal->shared.end_ts = now_ticks();
    signal->timed_copy = false;
  }
  signal_complete(signal);
}

static bool barrier_is_open(queue *queue, const packet *slot) {
  unsigned waiting = 0;
  unsigned met = 0;
  for (size_t i = 0; i < COUNT_OF(slot->barrier.dep_signal); i++) {
    signal_object *signal;
    if (!find_signal(queue, queue->launched, slot->barrier.dep_signal[i], &signal))
      return false;
    if (signal)
      ++*(signal_dependency_met(signal) ? &met : &waiting);
  }
  return type_of(slot) == HSA_PACKET_TYPE_BARRIER_AND ? !waiting : met;
}

static dispatch *launch_dispatch(queue *queue, uint64_t id) {
  const packet *slot = slot_of(queue, id);
  dispatch *launch = allocate(sizeof *launch);
  *launch = (dispatch){.queue = queue,
                       .gpu = queue->gpu,
                       .packet = slot->dispatch,
                       .packet_id = id,
                       .packet_address = as_address(slot),
                       .queue_address = as_address(queue->shared),
                       .start_ticks = now_ticks()};
  refusal refusal;
  if (!dispatch_prepare(launch, &refusal) || !units_can_ever_hold(launch, &refusal)) {
    reject(queue, id, launch->kernel, &refusal);
    dispatch_destroy(launch);
    return NULL;
  }
  queue->dispatches_in_flight++;
  return launch;
}

bool queue_advance(queue *queue, dispatch **launched) {
  *launched = NULL;
  inspect_new_packets(queue);
  if (queue->halted || queue->launched >= queue->inspected || queue->launched >= rung(queue))
    return false;
  const packet *slot = slot_of(queue, queue->launched);
  if (queue->dispatches_in_flight && bit_field(slot->header, HSA_PACKET_HEADER_BARRIER, 1))
    return false;
  bool is_dispatch = type_of(slot) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  if (!is_dispatch && !barrier_is_open(queue, slot))
    return false;
  if (machine.stale_caches)
    stale_cache_acquire(queue->gpu, fence_scope(slot, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE));
  if (is_dispatch)
    *launched = launch_dispatch(queue, queue->launched++);
  else
    complete(queue, queue->launched++, now_ticks());
  return true;
}

bool queue_awaits_header(const queue *queue) {
  return !queue->halted && queue->inspected < rung(queue);
}

void queue_finish_dispatch(dispatch *launch) {
  queue *queue = launch->queue;
  const void *now = slot_of(queue, launch->packet_id);
  if (memcmp(now, &launch->packet, sizeof(packet)) != 0) {
    refusal refusal;
    refuse(&refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
           "it was changed after it was published");
    reject(queue, launch->packet_id, launch->kernel, &refusal);
  }
  queue->dispatches_in_flight--;
  if (queue->halted) {
    dispatch_destroy(launch);
    return;
  }
  dispatch_write_counts(launch);
  uint64_t id = launch->packet_id;
  uint64_t start_ticks = launch->start_ticks;
  // First, so that a client which unloads the kernel at once gets its memory back at once.
  dispatch_destroy(launch);
  complete(queue, id, start_ticks);
}

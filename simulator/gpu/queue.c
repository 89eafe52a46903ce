// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The packet processor. A free slot of the ring is filled with poison, so a field that the producer
// had not written when it published the header shows.
#include "gpu/queue.h"

#include "gpu/front_end.h"
#include "gpu/stale_cache.h"
#include "gpu/units.h"
#include "memory/regions.h"
#include "support/tsan.h"

#include <inttypes.h>
#include <stdlib.h>

enum { POISON = 0xeb };
enum { VENDOR_PM4 = 1, PM4_ACQUIRE_MEM = 0x58 };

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

void queue_init(queue *queue, const agent *gpu, amd_queue_t *shared) {
  uint32_t size = shared->hsa_queue.size;
  *queue = (struct queue){.shared = shared,
                          .ring = shared->hsa_queue.base_address,
                          .size = size,
                          .gpu = gpu,
                          .finished = allocate(size * sizeof(bool))};
  for (uint32_t i = 0; i < size; i++)
    clear_slot(&queue->ring[i]);
}

void queue_release(queue *queue) { free(queue->finished); }

static void reject(queue *queue, uint64_t id, const symbol *kernel, const refusal *refusal) {
  if (!queue_halt(queue))
    return;
  say("packet %" PRIu64 " of queue %" PRIu64 " is refused: %s", id, queue->shared->hsa_queue.id,
      refusal->reason);
  if (kernel)
    say("  it launches kernel %.*s", kernel_name_length(kernel), kernel->name);
  front_end->raise_queue_error(queue, refusal->status);
}

static packet *slot_of(const queue *queue, uint64_t id) { return &queue->ring[id % queue->size]; }

static unsigned type_of(const packet *slot) {
  return bit_field(__atomic_load_n(&slot->header, __ATOMIC_ACQUIRE), HSA_PACKET_HEADER_TYPE,
                   HSA_PACKET_HEADER_WIDTH_TYPE);
}

static hsa_fence_scope_t fence_scope(const packet *slot, unsigned first_bit) {
  return bit_field(slot->header, first_bit, HSA_PACKET_HEADER_WIDTH_SCACQUIRE_FENCE_SCOPE);
}

static bool is_whole(const packet *slot, const field *fields, size_t count, refusal *refusal) {
  const uint64_t poison = POISON * UINT64_C(0x0101010101010101);
  for (const field *each = fields; each < fields + count; each++)
    if (!memcmp((const char *)slot + each->offset, &poison, each->bytes))
      return refuse(refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                    "it was published before it was whole: %s is not written", each->name);
  return true;
}

// Of PM4's commands, the one that flushes caches is known. A loader sends it after new code.
static bool is_cache_flush(const agent *gpu, const packet *slot) {
  uint64_t address = (uint64_t)slot->vendor.buffer_high << 32 | (slot->vendor.buffer_low & ~3U);
  window buffer;
  return slot->vendor.header.AmdFormat == VENDOR_PM4 &&
         window_find(gpu, address, BY_COPY, &buffer) &&
         bit_field(*(uint32_t *)as_pointer(address + buffer.to_storage), 8, 8) == PM4_ACQUIRE_MEM;
}

static bool is_barrier_value(const packet *slot) {
  return type_of(slot) == HSA_PACKET_TYPE_VENDOR_SPECIFIC &&
         slot->vendor.header.AmdFormat == HSA_AMD_PACKET_TYPE_BARRIER_VALUE;
}

static bool is_well_formed(const agent *gpu, const packet *slot, refusal *refusal) {
  if (is_barrier_value(slot) ||
      (type_of(slot) == HSA_PACKET_TYPE_VENDOR_SPECIFIC && is_cache_flush(gpu, slot)))
    return true;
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
static void inspect_new_packets(queue *queue, uint64_t rung) {
  refusal refusal;
  uint64_t limit = queue->shared->read_dispatch_id + queue->size;
  if (rung > limit) {
    refuse(&refusal, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
           "queue overrun: the queue holds %u packets, and the read index is still %" PRIu64,
           queue->size, queue->shared->read_dispatch_id);
    reject(queue, rung - 1, NULL, &refusal);
  }
  for (; !queue->halted && queue->inspected < limit; queue->inspected++) {
    const packet *slot = slot_of(queue, queue->inspected);
    if (type_of(slot) == HSA_PACKET_TYPE_INVALID)
      return;
    if (!is_well_formed(queue->gpu, slot, &refusal))
      reject(queue, queue->inspected, NULL, &refusal);
  }
}

static bool find_signal(queue *queue, uint64_t id, hsa_signal_t handle, amd_signal_t **signal) {
  *signal = front_end->find_signal(queue->gpu, handle);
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
  amd_signal_t *signal;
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
    signal->start_ts = start_ticks;
    signal->end_ts = now_ticks();
  }
  front_end->complete_signal(signal);
}

static bool value_is_reached(queue *queue, const hsa_amd_barrier_value_packet_t *barrier) {
  amd_signal_t *signal;
  return find_signal(queue, queue->launched, barrier->signal, &signal) &&
         (!signal || signal_satisfies(front_end->watch_signal(signal) & barrier->mask,
                                      barrier->cond, barrier->value));
}

static bool barrier_is_open(queue *queue, const packet *slot) {
  if (type_of(slot) == HSA_PACKET_TYPE_VENDOR_SPECIFIC)
    return !is_barrier_value(slot) || value_is_reached(queue, &slot->barrier_value);
  unsigned waiting = 0;
  unsigned met = 0;
  for (size_t i = 0; i < COUNT_OF(slot->barrier.dep_signal); i++) {
    amd_signal_t *signal;
    if (!find_signal(queue, queue->launched, slot->barrier.dep_signal[i], &signal))
      return false;
    if (signal)
      ++*(front_end->watch_signal(signal) ? &waiting : &met);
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
                       .scratch_requests = queue->scratch_requests,
                       .start_ticks = now_ticks()};
  queue->scratch_requests = 0;
  refusal refusal;
  if (!dispatch_prepare(launch, &refusal) || !units_can_ever_hold(launch, &refusal)) {
    reject(queue, id, launch->kernel, &refusal);
    dispatch_destroy(launch);
    return NULL;
  }
  queue->dispatches_in_flight++;
  return launch;
}

// The packet at the head, if it may go ahead as far as the order of the queue is concerned.
static const packet *due_packet(queue *queue) {
  uint64_t rung = front_end->rung(queue);
  inspect_new_packets(queue, rung);
  if (queue->halted || queue->launched >= queue->inspected || queue->launched >= rung)
    return NULL;
  const packet *slot = slot_of(queue, queue->launched);
  bool awaits_earlier = bit_field(slot->header, HSA_PACKET_HEADER_BARRIER, 1);
  return awaits_earlier && queue->dispatches_in_flight ? NULL : slot;
}

bool queue_advance(queue *queue, dispatch **launched) {
  *launched = NULL;
  const packet *slot = due_packet(queue);
  bool is_dispatch = slot && type_of(slot) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  if (front_end->awaits_scratch && !queue->halted &&
      front_end->awaits_scratch(queue, is_dispatch ? &slot->dispatch : NULL))
    return false;
  if (!slot || (!is_dispatch && !barrier_is_open(queue, slot)))
    return false;
  bool flushes = type_of(slot) == HSA_PACKET_TYPE_VENDOR_SPECIFIC && !is_barrier_value(slot);
  if (machine.stale_caches)
    stale_cache_acquire(queue->gpu,
                        flushes ? HSA_FENCE_SCOPE_SYSTEM
                                : fence_scope(slot, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE));
  if (is_dispatch)
    *launched = launch_dispatch(queue, queue->launched++);
  else
    complete(queue, queue->launched++, now_ticks());
  return true;
}

bool queue_awaits_header(queue *queue) {
  return !queue->halted && queue->inspected < front_end->rung(queue);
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

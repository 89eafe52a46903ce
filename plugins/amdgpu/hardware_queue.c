// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Creates AQL queues on demand, and publishes packets on them.
#include "hardware_queue.h"

#include <string.h>
#include <unistd.h>

enum { QUEUE_PACKETS = 1024, FULL_QUEUE_SLEEP_MICROSECONDS = 50 };

_Static_assert(sizeof(union packet) == 64, "an AQL packet");

static enum status add_queue(struct hardware_queues *set) {
  struct hardware_queue *queue = &set->queues[set->count];
  uint32_t most = set->gpu->max_queue_size;
  // UINT32_MAX leaves the scratch and LDS sizes open; ROCr then grows scratch as kernels need it.
  TRY(HSA(queue_create, set->gpu->agent, most < QUEUE_PACKETS ? most : QUEUE_PACKETS,
          HSA_QUEUE_TYPE_MULTI, set->on_error, set->context, UINT32_MAX, UINT32_MAX, &queue->aql));
  // Timestamps cost a dispatch nothing, and this must come before the first one that wants them.
  enum status status = HSA(amd_profiling_set_profiler_enabled, queue->aql, 1);
  if (status != STATUS_OK) {
    hsa.queue_destroy(queue->aql);
    return status;
  }
  pthread_mutex_init(&queue->lock, NULL);
  queue->borrowers = 0;
  set->count++;
  return STATUS_OK;
}

enum status hardware_queues_open(struct hardware_queues *set, const struct gpu *gpu,
                                 queue_error_handler *on_error, void *context) {
  *set = (struct hardware_queues){
      .gpu = gpu, .on_error = on_error, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
  return add_queue(set);
}

void hardware_queues_close(struct hardware_queues *set) {
  for (; set->count > 0; set->count--)
    hsa.queue_destroy(set->queues[set->count - 1].aql);
}

struct hardware_queue *borrow_hardware_queue(struct hardware_queues *set) {
  pthread_mutex_lock(&set->lock);
  struct hardware_queue *best = &set->queues[0];
  for (int i = 1; i < set->count; i++)
    if (set->queues[i].borrowers < best->borrowers)
      best = &set->queues[i];
  // If ROCr has no more queues to give, sharing one is only slower.
  if (best->borrowers > 0 && set->count < MAX_HARDWARE_QUEUES && add_queue(set) == STATUS_OK)
    best = &set->queues[set->count - 1];
  best->borrowers++;
  pthread_mutex_unlock(&set->lock);
  return best;
}

void return_hardware_queue(struct hardware_queue *queue) { queue->borrowers--; }

// The packet processor may read a slot at any time, and takes it to be whole once its header is
// valid. So the header goes last, in one store that releases the packet and the kernel's arguments.
static void publish(union packet *slot, const union packet *packet) {
  size_t header = sizeof packet->first_word;
  memcpy((char *)slot + header, (const char *)packet + header, sizeof *packet - header);
  __atomic_store_n(&slot->first_word, packet->first_word, __ATOMIC_RELEASE);
}

uint64_t submit_packets(struct hardware_queue *queue, const union packet *packets, size_t count) {
  hsa_queue_t *aql = queue->aql;
  union packet *slots = aql->base_address;
  pthread_mutex_lock(&queue->lock);
  uint64_t first = hsa.queue_add_write_index_relaxed(aql, count);
  uint64_t end = first + count;
  while (end - hsa.queue_load_read_index_scacquire(aql) > aql->size)
    usleep(FULL_QUEUE_SLEEP_MICROSECONDS);
  for (size_t i = 0; i < count; i++)
    publish(&slots[(first + i) & (aql->size - 1)], &packets[i]);
  hsa.signal_store_screlease(aql->doorbell_signal, (hsa_signal_value_t)(end - 1));
  pthread_mutex_unlock(&queue->lock);
  return end;
}

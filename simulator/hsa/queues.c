// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: queues and their indices.
#include "hsa/queues.h"

#include "gpu/scheduler.h"
#include "hsa/api.h"
#include "hsa/callbacks.h"
#include "memory/regions.h"

#include <stdlib.h>

typedef struct {
  queue queue; // first
  signal_object *doorbell;
  queue_error_callback callback;
  void *callback_data;
} client_queue;

static amd_signal_t *find_signal(const agent *gpu, hsa_signal_t handle) {
  (void)gpu;
  return (amd_signal_t *)signal_of(handle);
}

static hsa_signal_value_t watch_signal(amd_signal_t *signal) {
  return signal_await_on_gpu((signal_object *)signal);
}

static void complete_signal(amd_signal_t *signal) {
  ((signal_object *)signal)->timed_copy = false;
  signal_complete((signal_object *)signal);
}

static uint64_t rung(queue *queue) {
  return (uint64_t)signal_load(((client_queue *)queue)->doorbell) + 1;
}

static void raise_error(queue *queue, hsa_status_t status) {
  const client_queue *client = (client_queue *)queue;
  callbacks_raise_queue_error(client->callback, status, &queue->shared->hsa_queue,
                              client->callback_data);
}

const front_end_table hsa_front_end = {.find_signal = find_signal,
                                       .watch_signal = watch_signal,
                                       .complete_signal = complete_signal,
                                       .interrupt = signals_interrupt,
                                       .rung = rung,
                                       .raise_queue_error = raise_error,
                                       .raise_memory_fault = callbacks_raise_memory_fault};

// Null when memory is short.
static client_queue *create(const agent *gpu, uint32_t size, hsa_queue_type32_t type) {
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
  amd_queue_t *shared = (amd_queue_t *)memory;
  *shared = (amd_queue_t){.hsa_queue = {.type = type,
                                        .features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                                        .base_address = memory + PAGE_BYTES,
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
  doorbell->shared.queue_ptr = shared;
  client_queue *created = allocate(sizeof *created);
  created->doorbell = doorbell;
  queue_init(&created->queue, gpu, shared);
  return created;
}

static void destroy(client_queue *client) {
  signal_destroy(client->doorbell);
  region_destroy(as_address(client->queue.shared), REGION_INTERNAL);
  queue_release(&client->queue);
  free(client);
}

hsa_status_t hsa_queue_create(hsa_agent_t handle, uint32_t size, hsa_queue_type32_t type,
                              queue_error_callback callback, void *data,
                              uint32_t private_segment_size, uint32_t group_segment_size,
                              hsa_queue_t **result) {
  (void)group_segment_size;
  REQUIRE_OPEN();
  REQUIRE(result && size >= MIN_QUEUE_SIZE && powerof2(size) && type <= HSA_QUEUE_TYPE_COOPERATIVE,
          INVALID_ARGUMENT);
  const agent *gpu = agent_of(handle);
  REQUIRE(gpu, INVALID_AGENT);
  REQUIRE(gpu->chip && type != HSA_QUEUE_TYPE_COOPERATIVE, INVALID_QUEUE_CREATION);
  REQUIRE(size <= MAX_QUEUE_SIZE && (private_segment_size == UINT32_MAX ||
                                     private_segment_size <= MAX_SCRATCH_BYTES_PER_LANE),
          OUT_OF_RESOURCES);
  client_queue *created = create(gpu, size, type);
  REQUIRE(created, OUT_OF_RESOURCES);
  created->callback = callback;
  created->callback_data = data;
  if (!scheduler_add_queue(&created->queue)) {
    destroy(created);
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  *result = &created->queue.shared->hsa_queue;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t find_queue(const hsa_queue_t *handle, queue **found) {
  REQUIRE_OPEN();
  REQUIRE(handle, INVALID_ARGUMENT);
  *found = scheduler_find_queue(handle);
  return *found ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_QUEUE;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *handle) {
  queue *found;
  hsa_status_t status = find_queue(handle, &found);
  if (!status) {
    scheduler_remove_queue(found);
    destroy((client_queue *)found);
  }
  return status;
}

hsa_status_t hsa_queue_inactivate(hsa_queue_t *handle) {
  queue *found;
  hsa_status_t status = find_queue(handle, &found);
  if (!status)
    scheduler_stop_queue(found);
  return status;
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *handle, int enable) {
  queue *found;
  hsa_status_t status = find_queue(handle, &found);
  if (!status)
    found->shared->queue_properties =
        AMD_QUEUE_PROPERTIES_IS_PTR64 | (enable ? AMD_QUEUE_PROPERTIES_ENABLE_PROFILING : 0);
  return status;
}

static volatile uint64_t *write_index(const hsa_queue_t *queue) {
  return &((amd_queue_t *)queue)->write_dispatch_id;
}

#define LOAD(order)                                                                                \
  uint64_t hsa_queue_load_read_index_##order(const hsa_queue_t *queue) {                           \
    const amd_queue_t *shared = (const amd_queue_t *)queue;                                        \
    uint64_t index = __atomic_load_n(&shared->read_dispatch_id, __ATOMIC_SEQ_CST);                 \
    tsan_acquire(shared);                                                                          \
    return index;                                                                                  \
  }                                                                                                \
  uint64_t hsa_queue_load_write_index_##order(const hsa_queue_t *queue) {                          \
    return __atomic_load_n(write_index(queue), __ATOMIC_SEQ_CST);                                  \
  }

#define STORE(order)                                                                               \
  void hsa_queue_store_write_index_##order(const hsa_queue_t *queue, uint64_t value) {             \
    __atomic_store_n(write_index(queue), value, __ATOMIC_SEQ_CST);                                 \
  }

#define READ_MODIFY_WRITE(order)                                                                   \
  uint64_t hsa_queue_add_write_index_##order(const hsa_queue_t *queue, uint64_t value) {           \
    return __atomic_fetch_add(write_index(queue), value, __ATOMIC_SEQ_CST);                        \
  }                                                                                                \
  uint64_t hsa_queue_cas_write_index_##order(const hsa_queue_t *queue, uint64_t expected,          \
                                             uint64_t value) {                                     \
    return __sync_val_compare_and_swap(write_index(queue), expected, value);                       \
  }

LOAD(relaxed)
LOAD(scacquire)
STORE(relaxed)
STORE(screlease)
READ_MODIFY_WRITE(relaxed)
READ_MODIFY_WRITE(scacquire)
READ_MODIFY_WRITE(screlease)
READ_MODIFY_WRITE(scacq_screl)

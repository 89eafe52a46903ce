// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: queues and their indices.
#include "gpu/scheduler.h"
#include "hsa/api.h"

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
  queue *created = queue_create(gpu, size, type);
  REQUIRE(created, OUT_OF_RESOURCES);
  created->callback = callback;
  created->callback_data = data;
  if (!scheduler_add_queue(created)) {
    queue_destroy(created);
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  *result = &created->shared->hsa_queue;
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
    queue_destroy(found);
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

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For tests that use the simulator through HSA alone. Each is one file, compiled twice: its kernels
// for the GPU, into kernels.co, and the rest for the host.
#ifndef TEST_SIMULATOR_CLIENT_H
#define TEST_SIMULATOR_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __AMDGCN__

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define EXPORTED __attribute__((used, visibility("protected")))
#define LDS __attribute__((address_space(3), loader_uninitialized))
#define CONSTANT __attribute__((address_space(4)))
#define THREAD __builtin_amdgcn_workitem_id_x()
#define TEAM __builtin_amdgcn_workgroup_id_x()
#define PEEK(place) __scoped_atomic_load_n(place, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM)
#define POKE(place, value)                                                                         \
  __scoped_atomic_store_n(place, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM)

static inline void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#else

#include "check.h"

#include <fcntl.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) must(call, #call)

enum { QUEUE_SIZE = 64, KERNARG_BYTES = 512 };

static struct {
  hsa_agent_t cpu, gpu;
  hsa_amd_memory_pool_t host_pool, device_pool;
  hsa_executable_t executable;
  hsa_queue_t *queue;
} client;

static inline void must(hsa_status_t status, const char *call) {
  const char *text = "";
  if (status == HSA_STATUS_SUCCESS)
    return;
  hsa_status_string(status, &text);
  fprintf(stderr, "%s: %s\n", call, text);
  exit(2);
}

static inline void on_queue_error(hsa_status_t status, hsa_queue_t *queue, void *data) {
  (void)queue, (void)data;
  const char *text = "";
  hsa_status_string(status, &text);
  fprintf(stderr, "queue error: %s\n", text);
  _exit(1);
}

static inline hsa_status_t on_memory_fault(const hsa_amd_event_t *event, void *data) {
  (void)data;
  fprintf(stderr, "memory fault: address %#lx, reasons %#x\n", event->memory_fault.virtual_address,
          event->memory_fault.fault_reason_mask);
  _exit(1);
}

static inline hsa_status_t keep_first_pool(hsa_amd_memory_pool_t pool, void *kept) {
  *(hsa_amd_memory_pool_t *)kept = pool;
  return HSA_STATUS_INFO_BREAK;
}

static inline hsa_status_t keep_agent(hsa_agent_t agent, void *data) {
  (void)data;
  hsa_device_type_t type;
  MUST(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
  bool gpu = type == HSA_DEVICE_TYPE_GPU;
  *(gpu ? &client.gpu : &client.cpu) = agent;
  hsa_amd_agent_iterate_memory_pools(agent, keep_first_pool,
                                     gpu ? &client.device_pool : &client.host_pool);
  return gpu ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static inline hsa_queue_t *new_queue(void) {
  hsa_queue_t *queue;
  MUST(hsa_queue_create(client.gpu, QUEUE_SIZE, HSA_QUEUE_TYPE_MULTI, on_queue_error, NULL,
                        UINT32_MAX, UINT32_MAX, &queue));
  return queue;
}

static inline void start_client(void) {
  MUST(hsa_init());
  MUST(hsa_amd_register_system_event_handler(on_memory_fault, NULL));
  hsa_iterate_agents(keep_agent, NULL);
  hsa_code_object_reader_t reader;
  int file = open("kernels.co", O_RDONLY);
  MUST(hsa_code_object_reader_create_from_file(file, &reader));
  close(file);
  MUST(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, "",
                                 &client.executable));
  MUST(hsa_executable_load_agent_code_object(client.executable, client.gpu, reader, "", NULL));
  MUST(hsa_executable_freeze(client.executable, ""));
  MUST(hsa_code_object_reader_destroy(reader));
  client.queue = new_queue();
}

static inline void *allocate_in(hsa_amd_memory_pool_t pool, size_t bytes) {
  void *memory;
  MUST(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
  return memory;
}

static inline void *device_memory(size_t bytes) { return allocate_in(client.device_pool, bytes); }

static inline void *device_zeros(size_t bytes) {
  void *memory = device_memory(bytes);
  MUST(hsa_amd_memory_fill(memory, 0, bytes / sizeof(uint32_t)));
  return memory;
}

// Zeroed host memory that the GPU may use.
static inline void *shared_memory(size_t bytes) {
  void *memory = allocate_in(client.host_pool, bytes);
  MUST(hsa_amd_agents_allow_access(1, &client.gpu, NULL, memory));
  return memset(memory, 0, bytes);
}

static inline hsa_signal_t new_signal(hsa_signal_value_t value) {
  hsa_signal_t signal;
  MUST(hsa_signal_create(value, 0, NULL, &signal));
  return signal;
}

static inline void wait_for(hsa_signal_t signal) {
  hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED);
}

static inline void symbol_info(const char *name, hsa_executable_symbol_info_t attribute,
                               void *value) {
  hsa_executable_symbol_t symbol;
  MUST(hsa_executable_get_symbol_by_name(client.executable, name, &client.gpu, &symbol));
  MUST(hsa_executable_symbol_get_info(symbol, attribute, value));
}

static inline uint16_t header_of(hsa_packet_type_t type, hsa_fence_scope_t release) {
  return (uint16_t)(type | 1 << HSA_PACKET_HEADER_BARRIER |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                    release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}

// Every kernel of these tests takes at most two pointers.
static inline hsa_kernel_dispatch_packet_t
kernel_packet(const char *kernel, uint32_t teams, uint16_t threads, void *first, void *second) {
  void **arguments = shared_memory(KERNARG_BYTES);
  arguments[0] = first;
  arguments[1] = second;
  hsa_kernel_dispatch_packet_t packet = {
      .header = header_of(HSA_PACKET_TYPE_KERNEL_DISPATCH, HSA_FENCE_SCOPE_SYSTEM),
      .setup = 3,
      .workgroup_size_x = threads,
      .workgroup_size_y = 1,
      .workgroup_size_z = 1,
      .grid_size_x = teams * threads,
      .grid_size_y = 1,
      .grid_size_z = 1,
      .kernarg_address = arguments,
      .completion_signal = new_signal(1)};
  char name[64];
  snprintf(name, sizeof name, "%s.kd", kernel);
  symbol_info(name, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet.kernel_object);
  symbol_info(name, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
              &packet.group_segment_size);
  symbol_info(name, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
              &packet.private_segment_size);
  return packet;
}

// Takes any kind of packet, and gives its index. The doorbell is the caller's to ring.
static inline uint64_t publish(hsa_queue_t *queue, const void *packet) {
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  uint16_t *slot =
      (void *)((hsa_kernel_dispatch_packet_t *)queue->base_address + index % QUEUE_SIZE);
  memcpy(slot + 1, (const uint16_t *)packet + 1,
         sizeof(hsa_kernel_dispatch_packet_t) - sizeof *slot);
  __atomic_store_n(slot, *(const uint16_t *)packet, __ATOMIC_RELEASE);
  return index;
}

static inline void submit(hsa_queue_t *queue, const void *packet) {
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)publish(queue, packet));
}

static inline hsa_signal_t start_packet(hsa_queue_t *queue, hsa_kernel_dispatch_packet_t packet) {
  submit(queue, &packet);
  return packet.completion_signal;
}

static inline void run_packet(hsa_kernel_dispatch_packet_t packet) {
  wait_for(start_packet(client.queue, packet));
}

static inline void run(const char *kernel, uint32_t teams, uint16_t threads, void *first,
                       void *second) {
  run_packet(kernel_packet(kernel, teams, threads, first, second));
}

static inline int read_device_int(const int *address) {
  int value;
  MUST(hsa_memory_copy(&value, address, sizeof value));
  return value;
}

#endif
#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Usage: PROGRAM CODE-OBJECT SEED
// Linked with a program of cases (see case.h). Runs each on the host and, through HSA, on the first
// GPU, and reports where they differ. Then it runs the program's trials (see trial.h).
#include "trial.h"

#include <fcntl.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;
  uint64_t (*body)(thread);
  unsigned float_bits, ulps;
} test_case;

static test_case cases[256];
static size_t case_count;

void add_case(const char *name, uint64_t (*body)(thread), unsigned float_bits, unsigned ulps) {
  cases[case_count++] = (test_case){name, body, float_bits, ulps};
}

static bool (*trials[256])(void);
static size_t trial_count;

void add_trial(bool (*passes)(void)) { trials[trial_count++] = passes; }

// Inputs

static uint64_t random_state;

uint64_t random_bits(void) { return mix(mix(0, ++random_state), 1); }

static uint64_t random_integer(void) {
  uint64_t power = UINT64_C(1) << random_bits() % 64;
  uint64_t edge = UINT64_C(1) << ((8 << random_bits() % 4) - 1);
  uint64_t choices[] = {
      random_bits(), random_bits(), random_bits() % power,      -(random_bits() % power),
      power,         power - 1,     edge - (random_bits() % 2), (random_bits() % 9) - 4};
  return choices[random_bits() % 8];
}

uint64_t random_float(unsigned bits, unsigned mantissa_bits) {
  uint64_t top = (UINT64_C(1) << (bits - 1 - mantissa_bits)) - 1;
  uint64_t near_one = (top / 2) + (random_bits() % 12) - 4;
  uint64_t exponents[] = {
      near_one,      near_one,      near_one,          (top / 2) + (random_bits() % 66),
      random_bits(), random_bits(), random_bits() % 2, top - (random_bits() % 2)};
  uint64_t mantissas[] = {random_bits(), random_bits(), random_integer(), 0,
                          random_bits() << (mantissa_bits - 3)};
  uint64_t exponent = exponents[random_bits() % 8] & top;
  uint64_t quiet = UINT64_C(1) << (mantissa_bits - 1);
  uint64_t mantissa = mantissas[random_bits() % 5] % (2 * quiet);
  if (exponent == top && mantissa)
    mantissa |= quiet;
  return (random_bits() % 2) << (bits - 1) | exponent << mantissa_bits | mantissa;
}

static void make_inputs(inputs *in) {
  for (size_t i = 0; i < 4; i++) {
    in->i[i] = random_integer();
    in->d[i] = BIT_CAST(double, uint64_t, random_float(64, 52));
    in->f[i] = BIT_CAST(float, uint32_t, (uint32_t)random_float(32, 23));
    in->h[i] = BIT_CAST(_Float16, uint16_t, (uint16_t)random_float(16, 10));
  }
}

// The device

#define CHECK(call)                                                                                \
  do {                                                                                             \
    if ((call) > HSA_STATUS_INFO_BREAK) {                                                          \
      fputs("failed: " #call "\n", stderr);                                                        \
      exit(2);                                                                                     \
    }                                                                                              \
  } while (0)

static hsa_agent_t gpu;
static hsa_executable_t executable;
static hsa_queue_t *queue;

static hsa_status_t take_gpu(hsa_agent_t agent, void *unused) {
  (void)unused;
  hsa_device_type_t type = 0;
  CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
  gpu = agent;
  return type == HSA_DEVICE_TYPE_GPU ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static hsa_amd_memory_pool_t kernarg_pool, coarse_pool;

static hsa_status_t take_pool(hsa_amd_memory_pool_t pool, void *unused) {
  (void)unused;
  uint32_t flags = 0;
  CHECK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
  if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT)
    kernarg_pool = pool;
  if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
    coarse_pool = pool;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t look_for_pool(hsa_agent_t agent, void *unused) {
  (void)unused;
  hsa_device_type_t type;
  CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
  return type == HSA_DEVICE_TYPE_CPU ? hsa_amd_agent_iterate_memory_pools(agent, take_pool, NULL)
                                     : HSA_STATUS_SUCCESS;
}

static void open_device(const char *code_object) {
  CHECK(hsa_init());
  CHECK(hsa_iterate_agents(take_gpu, NULL));
  CHECK(hsa_iterate_agents(look_for_pool, NULL));
  hsa_code_object_reader_t reader;
  CHECK(hsa_code_object_reader_create_from_file(open(code_object, O_RDONLY), &reader));
  CHECK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                  &executable));
  CHECK(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
  CHECK(hsa_executable_freeze(executable, NULL));
  CHECK(
      hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
}

static void *allocate_in(hsa_amd_memory_pool_t pool, size_t bytes) {
  void *memory = NULL;
  CHECK(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
  CHECK(hsa_amd_agents_allow_access(1, &gpu, NULL, memory));
  return memset(memory, 0, bytes);
}

// Coarse-grained, since the bus drops most atomic operations on other memory of the host.
void *allocate_shared(size_t bytes) { return allocate_in(coarse_pool, bytes); }

static void run_kernel(const char *name, void *arguments, unsigned groups, unsigned group_size) {
  enum { RECURSION_BYTES = 16384 };
  char descriptor[128];
  snprintf(descriptor, sizeof descriptor, "%s.kd", name);
  hsa_executable_symbol_t symbol;
  CHECK(hsa_executable_get_symbol_by_name(executable, descriptor, &gpu, &symbol));
  hsa_kernel_dispatch_packet_t packet = {.header = HSA_PACKET_TYPE_INVALID,
                                         .setup = 1,
                                         .workgroup_size_x = group_size,
                                         .workgroup_size_y = 1,
                                         .workgroup_size_z = 1,
                                         .grid_size_x = groups * group_size,
                                         .grid_size_y = 1,
                                         .grid_size_z = 1,
                                         .kernarg_address = arguments};
  CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                       &packet.kernel_object));
  CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
                                       &packet.group_segment_size));
  CHECK(hsa_executable_symbol_get_info(symbol,
                                       HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                       &packet.private_segment_size));
  packet.private_segment_size += RECURSION_BYTES;
  CHECK(hsa_signal_create(1, 0, NULL, &packet.completion_signal));

  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  hsa_kernel_dispatch_packet_t *slot =
      (hsa_kernel_dispatch_packet_t *)queue->base_address + (index % queue->size);
  *slot = packet;
  __atomic_store_n(&slot->header,
                   HSA_PACKET_TYPE_KERNEL_DISPATCH |
                       HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                       HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
                   __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
  while (hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
                                   HSA_WAIT_STATE_BLOCKED))
    ;
  CHECK(hsa_signal_destroy(packet.completion_signal));
}

void run_trial_kernel(const char *name, void *argument, unsigned threads) {
  static void **arguments;
  arguments = arguments ? arguments : allocate_in(kernarg_pool, 512);
  arguments[0] = argument;
  run_kernel(name, arguments, 1, threads);
}

// Comparison

// Floats in the order of their values. A NaN, which is all ones, is far from any number.
static int64_t rank(uint64_t bits, unsigned float_bits) {
  uint64_t sign = UINT64_C(1) << (float_bits - 1);
  return bits & sign ? -(int64_t)(bits - sign) : (int64_t)bits;
}

static bool agree(const test_case *c, uint64_t device, uint64_t host) {
  uint64_t distance = (uint64_t)rank(device, c->float_bits) - rank(host, c->float_bits);
  return device == host || (c->ulps && distance + c->ulps <= 2 * (uint64_t)c->ulps);
}

static bool compare(const test_case *c, const inputs *in, const outputs *device) {
  static outputs host;
  memset(&host, 0, sizeof host);
  unsigned wrong = 0;
  for (unsigned i = 0; i < THREADS; i++) {
    uint64_t local[CELLS];
    uint64_t expected = c->body(describe_thread(in, &host, i / GROUP_SIZE, i % GROUP_SIZE, local));
    if (!agree(c, device->results[i], expected) && wrong++ < 2)
      printf("%s, thread %u (d %a %a, f %a %a): %#" PRIx64 " on the device, %#" PRIx64
             " on the host\n",
             c->name, i, in[i].d[0], in[i].d[1], in[i].f[0], in[i].f[1], device->results[i],
             expected);
  }
  for (unsigned i = 0; i < TOTALS; i++)
    if (device->totals[i] != host.totals[i] && wrong++ < 2)
      printf("%s: total %u differs\n", c->name, i);
  if (wrong)
    printf("%s: %u differences\n", c->name, wrong);
  return !wrong;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  open_device(argv[1]);
  random_state = strtoull(argv[2], NULL, 10) << 32;
  inputs *in = allocate_shared(THREADS * sizeof *in);
  outputs *out = allocate_shared(sizeof *out);
  void **arguments = allocate_in(kernarg_pool, 512); // the hidden ones stay zero
  arguments[0] = in;
  arguments[1] = out;

  bool same = case_count + trial_count > 0;
  for (const test_case *c = cases; c < cases + case_count; c++) {
    for (size_t i = 0; i < THREADS; i++)
      make_inputs(&in[i]);
    memset(out, 0, sizeof *out);
    run_kernel(c->name, arguments, GROUPS, GROUP_SIZE);
    same &= compare(c, in, out);
  }
  for (size_t i = 0; i < trial_count; i++)
    same &= trials[i]();
  return !same;
}

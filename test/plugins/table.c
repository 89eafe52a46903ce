// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of a plugin's table does what plugin.h says, with no host runtime above it.
//
// RUN: %if amdgpu %{ %bare-clang --target=amdgcn-amd-amdhsa -mcpu=%arch -nogpulib \
// RUN:   -ffreestanding -O1 %S/Inputs/kernels.c -o image %} \
// RUN: %else %{ %bare-clang --target=nvptx64-nvidia-cuda -march=%arch -nogpulib \
// RUN:   -ffreestanding -O1 %S/Inputs/kernels.c -o image %}
// RUN: %cc %s %objects(ompwave_plugins) -lelf -o table
// RUN: ln -s %lib/ompwave ompwave
// RUN: %if simulator %{ env OMPWAVE_SIM=%arch,%arch %} ./table image
// RUN: %if simulator && amdgpu && wave64 %{ env HSA_XNACK=1 OMPWAVE_SIM=%arch,%arch ./table image %}
// SWEEP: arch, clang
#include "amdgpu/table.h"
#include "Inputs/files.h"
#include "amdgpu/rocr.h"
#include "check.h"
#include "common/clock.h"
#include "common/elf_image.h"
#include "cuda/table.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) must((call), __LINE__)

static const struct plugin *plugin;
static struct plugin_device *device;
static struct plugin_image *image;
static struct plugin_queue *queue;

static void must(enum status status, int line) {
  if (status == STATUS_OK)
    return;
  fprintf(stderr, "line %d: %s\n", line, failure_message());
  exit(1);
}

static void on_fault(void *context, const struct device_fault *fault) {
  (void)context;
  fprintf(stderr, "%s\n", fault->cause);
  _Exit(1);
}

static void *allocate(enum memory_kind kind, size_t size) {
  void *address = NULL;
  MUST(plugin->allocate(device, kind, size, &address));
  return address;
}

static struct plugin_queue *new_queue(void) {
  struct plugin_queue *created = NULL;
  MUST(plugin->create_queue(device, &created));
  return created;
}

static struct launch one_thread(const char *name, uint32_t count, const uint64_t *arguments) {
  struct launch launch = {
      .teams = {1, 1, 1}, .threads = {1, 1, 1}, .argument_count = count, .arguments = arguments};
  struct kernel_resources resources;
  MUST(plugin->find_kernel(image, name, &launch.kernel, &resources));
  return launch;
}

static void run(struct plugin_queue *on, const char *name, void *first, uint64_t second) {
  const uint64_t arguments[] = {(uint64_t)first, second};
  struct launch launch = one_thread(name, strcmp(name, "read_setting") ? 2 : 1, arguments);
  MUST(plugin->launch(on, &launch, NULL));
}

static uint64_t fetch(const void *address) {
  static uint64_t *staging;
  staging = staging ? staging : allocate(MEMORY_PINNED, sizeof *staging);
  MUST(plugin->copy_to_host(queue, staging, address, sizeof *staging, NULL));
  MUST(plugin->wait_queue(queue));
  return *staging;
}

static uint64_t *new_cell(void) {
  uint64_t *cell = allocate(MEMORY_DEVICE, sizeof *cell);
  MUST(plugin->fill(queue, cell, 0, sizeof *cell));
  MUST(plugin->wait_queue(queue));
  return cell;
}

static void globals_and_constructors(void) {
  void *history = NULL;
  size_t size = 0;
  MUST(plugin->find_global(image, "zeroed", &history, &size));
  EXPECT_EQ(size, 32);
  EXPECT(plugin->find_global(image, "missing", &history, &size) != STATUS_OK);
  EXPECT(strstr(failure_message(), "no global 'missing'"));
  MUST(plugin->find_global(image, "history", &history, &size));
  MUST(plugin->run_constructors(image, queue));
  MUST(plugin->run_destructors(image, queue));
  EXPECT_EQ(fetch(history), 1234);
  uint64_t *cell = new_cell();
  run(queue, "read_setting", cell, 0);
  EXPECT_EQ(fetch(cell), 99); // written into the file before the load
}

// More work than a queue holds at once, with kernels and copies in turn, and no wait until the end.
static void long_chain(void) {
  enum { ROUNDS = 500 };
  uint64_t *cell = new_cell(), *seen = allocate(MEMORY_PINNED, ROUNDS * sizeof *seen);
  for (int i = 0; i < ROUNDS; i++) {
    run(queue, "step", cell, i);
    run(queue, "step", cell, 1);
    MUST(plugin->copy_to_host(queue, &seen[i], cell, sizeof *cell, NULL));
    MUST(plugin->copy_to_host(queue, &seen[i], cell, 0, NULL));
  }
  MUST(plugin->wait_queue(queue));
  uint64_t expected = 0;
  for (int i = 0; i < ROUNDS; i++) {
    expected = (expected * 3 + i) * 3 + 1;
    EXPECT_EQ(seen[i], expected);
  }
}

static void three_dimensions(void) {
  enum { TEAMS = 3 * 2, THREADS = 5 * 4 * 2 };
  uint64_t *cells = allocate(MEMORY_PINNED, sizeof *cells * TEAMS * THREADS);
  struct launch launch = one_thread("mark_grid", 1, &(uint64_t){(uint64_t)cells});
  memcpy(launch.teams, (uint32_t[]){3, 2, 1}, sizeof launch.teams);
  memcpy(launch.threads, (uint32_t[]){5, 4, 2}, sizeof launch.threads);
  MUST(plugin->launch(queue, &launch, NULL));
  MUST(plugin->wait_queue(queue));
  for (int i = 0; i < TEAMS * THREADS; i++)
    EXPECT_EQ(cells[i], i / THREADS * 1000 + i % THREADS);
  EXPECT(plugin->resident_teams(launch.kernel, 64, 0) >
         plugin->resident_teams(launch.kernel, 1024, 0));
  EXPECT(plugin->resident_teams(launch.kernel, 64, 32768) < 8);
}

static void refused_launches(void) {
  struct launch launch = one_thread("step", 2, (uint64_t[]){0, 0});
  launch.threads[0] = 1025;
  EXPECT(plugin->launch(queue, &launch, NULL) != STATUS_OK);
  launch.threads[0] = 1;
  launch.dynamic_lds = 1 << 20;
  EXPECT(plugin->launch(queue, &launch, NULL) != STATUS_OK);
  EXPECT(strstr(failure_message(), "dynamic LDS"));
  void *address = NULL;
  EXPECT_EQ(plugin->allocate(device, MEMORY_DEVICE, (size_t)1 << 46, &address), STATUS_NO_MEMORY);
}

static void dynamic_stack(void) {
  struct plugin_kernel *kernel = NULL;
  struct kernel_resources resources;
  MUST(plugin->find_kernel(image, "recurse", &kernel, &resources));
  EXPECT(resources.dynamic_stack && resources.vector_registers > 0);
  uint64_t *cell = new_cell();
  run(queue, "recurse", cell, 100);
  EXPECT_EQ(fetch(cell), 5050);
}

static void unaligned_fill(void) {
  enum { SIZE = 100000 };
  unsigned char *bytes = allocate(MEMORY_DEVICE, SIZE), *seen = allocate(MEMORY_PINNED, SIZE);
  MUST(plugin->fill(queue, bytes, 1, SIZE));
  MUST(plugin->fill(queue, bytes + 3, 0xab, SIZE - 8));
  MUST(plugin->copy_to_host(queue, seen, bytes, SIZE, NULL));
  MUST(plugin->wait_queue(queue));
  for (int i = 0; i < SIZE; i++)
    EXPECT_EQ(seen[i], i < 3 || i >= SIZE - 5 ? 1 : 0xab);
  MUST(plugin->release(device, MEMORY_DEVICE, bytes));
  MUST(plugin->release(device, MEMORY_PINNED, seen));
}

// Each kernel ends only once the other has started.
static void two_kernels_overlap(void) {
  uint64_t *flags[] = {new_cell(), new_cell()};
  struct plugin_queue *other = new_queue();
  run(queue, "raise_then_await", flags[0], (uint64_t)flags[1]);
  run(other, "raise_then_await", flags[1], (uint64_t)flags[0]);
  plugin->destroy_queue(other);
  EXPECT_EQ(fetch(flags[1]), 1);
}

// A relay through more queues than there are in hardware, held up at its start by the host.
static void events_order_queues(void) {
  enum { QUEUES = 9 };
  uint64_t *cell = new_cell(), *flags = allocate(MEMORY_COHERENT, 2 * sizeof *flags), expected = 0;
  flags[1] = 0;
  struct plugin_event *event = NULL;
  MUST(plugin->create_event(device, &event));
  MUST(plugin->wait_event(event));
  struct plugin_queue *queues[QUEUES];
  for (int i = 0; i < QUEUES; i++)
    queues[i] = new_queue();
  run(queues[0], "raise_then_await", &flags[0], (uint64_t)&flags[1]);
  for (int i = 0; i < 2 * QUEUES; i++) {
    MUST(plugin->follow_event(queues[i % QUEUES], event));
    run(queues[i % QUEUES], "step", cell, i + 1);
    MUST(plugin->record_event(queues[i % QUEUES], event));
    expected = expected * 3 + i + 1;
  }
  // The first kernel still runs, so none of those calls has waited.
  __atomic_store_n(&flags[1], 1, __ATOMIC_SEQ_CST);
  MUST(plugin->wait_event(event));
  EXPECT_EQ(fetch(cell), expected);
  plugin->destroy_event(event);
  for (int i = 0; i < QUEUES; i++)
    plugin->destroy_queue(queues[i]);
}

static void pinning_and_times(void) {
  enum { SLACK = 200000 }; // nanoseconds between two clocks
  static _Alignas(4096) uint64_t own[1024] = {5};
  uint64_t *cell = new_cell();
  void *alias = NULL;
  EXPECT(!plugin->pinned_alias(device, own, 8) && !plugin->pinned_alias(device, cell, 8));
  MUST(plugin->pin(device, own, sizeof own, &alias));
  EXPECT(plugin->pinned_alias(device, &own[1], 8) == (char *)alias + 8);
  EXPECT(!plugin->pinned_alias(device, &own[1], sizeof own));

  struct work_times copy = {0}, kernel = {0};
  struct launch launch = one_thread("step", 2, (uint64_t[]){(uint64_t)cell, 1});
  uint64_t before = monotonic_nanoseconds();
  MUST(plugin->copy_to_device(queue, cell, alias, sizeof *cell, &copy));
  MUST(plugin->launch(queue, &launch, &kernel));
  EXPECT_EQ(fetch(cell), 16);
  EXPECT(before - SLACK < copy.start && copy.start <= copy.end);
  EXPECT(copy.end < kernel.start + SLACK && kernel.start < kernel.end);
  EXPECT(kernel.end < monotonic_nanoseconds() + SLACK);
  MUST(plugin->unpin(device, own));
  EXPECT(!plugin->pinned_alias(device, own, 8));
}

static _Atomic bool gate_is_open;

static void *open_gate_later(void *gate) {
  usleep(100000);
  gate_is_open = true;
  hsa.signal_store_screlease(*(hsa_signal_t *)gate, 0);
  return NULL;
}

// Waiting for a queue covers the packets that a library has put on it through interop.
static void foreign_packets(void) {
  struct plugin_queue *lent = new_queue();
  struct native_handles handles;
  MUST(plugin->native_handles(lent, &handles));
  hsa_queue_t *aql = handles.queue;
  hsa_signal_t gate;
  MUST(HSA(signal_create, 1, 0, NULL, &gate));
  uint64_t index = hsa.queue_add_write_index_relaxed(aql, 1);
  hsa_barrier_and_packet_t *packet =
      (hsa_barrier_and_packet_t *)aql->base_address + index % aql->size;
  *packet = (hsa_barrier_and_packet_t){.header = HSA_PACKET_TYPE_INVALID, .dep_signal = {gate}};
  __atomic_store_n(&packet->header, HSA_PACKET_TYPE_BARRIER_AND, __ATOMIC_RELEASE);
  hsa.signal_store_screlease(aql->doorbell_signal, (hsa_signal_value_t)index);
  pthread_t opener;
  pthread_create(&opener, NULL, open_gate_later, &gate);
  MUST(plugin->wait_queue(lent));
  EXPECT(gate_is_open);
  pthread_join(opener, NULL);
  plugin->destroy_queue(lent);
}

// Copies of both directions wait behind a kernel, which ends only once others have been made.
static void copies_pass_held_ones(void) {
  uint64_t *flags = allocate(MEMORY_COHERENT, 2 * sizeof *flags);
  uint64_t *seen = allocate(MEMORY_PINNED, 2 * sizeof *seen), *from = new_cell(), *to = new_cell();
  flags[1] = 0;
  run(queue, "step", from, 4);
  MUST(plugin->wait_queue(queue));
  struct plugin_queue *held = new_queue();
  run(held, "raise_then_await", &flags[0], (uint64_t)&flags[1]);
  MUST(plugin->copy_to_host(held, seen, from, sizeof *seen, NULL));
  MUST(plugin->copy_to_device(held, to, seen, sizeof *seen, NULL));
  run(held, "step", to, 1);
  MUST(plugin->copy_to_host(held, &seen[1], to, sizeof *seen, NULL));
  EXPECT_EQ(fetch(new_cell()), 0);
  __atomic_store_n(&flags[1], 1, __ATOMIC_SEQ_CST);
  plugin->destroy_queue(held);
  EXPECT_EQ(seen[1], 13);
}

// With XNACK it lies on the GPU, and the host can use it all the same.
static void managed_memory(void) {
  uint64_t *cell = allocate(MEMORY_MANAGED, sizeof *cell);
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  hsa_device_type_t owner = HSA_DEVICE_TYPE_DSP;
  MUST(HSA(amd_pointer_info, cell, &info, NULL, NULL, NULL));
  MUST(HSA(agent_get_info, info.agentOwner, HSA_AGENT_INFO_DEVICE, &owner));
  if (getenv("OMPWAVE_SIM")) // a real GPU's memory may be out of the host's reach
    EXPECT_EQ(owner == HSA_DEVICE_TYPE_GPU, plugin->properties(0)->reaches_host_memory);
  *cell = 2;
  run(queue, "step", cell, 1);
  MUST(plugin->wait_queue(queue));
  EXPECT_EQ(*cell, 7);
}

static void too_few_arguments(void) {
  struct launch launch = one_thread("step", 1, (uint64_t[]){0});
  EXPECT(plugin->launch(queue, &launch, NULL) != STATUS_OK);
  EXPECT(strstr(failure_message(), "takes 2 arguments"));
}

static void copy_through(struct plugin_device *target) {
  uint64_t *from = new_cell(), *back = new_cell();
  void *there = NULL;
  struct plugin_queue *remote = NULL;
  EXPECT(plugin->can_reach(device, target));
  MUST(plugin->allocate(target, MEMORY_DEVICE, sizeof *from, &there));
  MUST(plugin->create_queue(target, &remote));
  run(queue, "step", from, 42);
  MUST(plugin->copy_between(queue, target, there, from, sizeof *from, NULL));
  MUST(plugin->wait_queue(queue));
  MUST(plugin->copy_between(remote, device, back, there, sizeof *from, NULL));
  plugin->destroy_queue(remote);
  EXPECT_EQ(fetch(back), 42);
}

int main(int argc, char **argv) {
  struct image_bytes bytes = read_image(argv[argc - 1]);
  struct elf_image elf;
  MUST(elf_image_open(&elf, bytes.start, bytes.size));
  plugin = elf.header.e_machine == EM_CUDA ? &cuda_plugin : &amdgpu_plugin;
  MUST(elf_image_write_global(&elf, "setting", &(uint64_t){99}, sizeof(uint64_t)));
  elf_image_close(&elf);

  int count = 0;
  struct device_options options = {.on_fault = on_fault};
  MUST(plugin->discover(&count));
  MUST(plugin->open_device(0, &options, &device));
  MUST(plugin->load_image(device, bytes, &image));
  queue = new_queue();

  globals_and_constructors();
  long_chain();
  three_dimensions();
  refused_launches();
  dynamic_stack();
  unaligned_fill();
  two_kernels_overlap();
  events_order_queues();
  pinning_and_times();
  if (plugin == &amdgpu_plugin) {
    foreign_packets();
    copies_pass_held_ones();
    managed_memory();
    too_few_arguments();
  }
  copy_through(device);
  if (count > 1) {
    struct plugin_device *second = NULL;
    MUST(plugin->open_device(1, &options, &second));
    copy_through(second);
    plugin->close_device(second);
  }

  plugin->destroy_queue(queue);
  plugin->unload_image(image);
  plugin->close_device(device);
  return finish();
}

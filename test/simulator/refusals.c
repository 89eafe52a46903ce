// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The HSA layer refuses what would go wrong under ROCr, and says why.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=gfx90a
// RUN: for mistake in $(seq 0 15); do \
// RUN:   OMPWAVE_SIM=gfx90a not %t $mistake 2>&1 || exit; done | FileCheck %s
#include "Inputs/client.h"

#ifdef __AMDGCN__

KERNEL await_flag(int *flag, int *started) {
  POKE(started, 1);
  while (!PEEK(flag))
    __builtin_amdgcn_s_sleep(1);
}

#else

static hsa_kernel_dispatch_packet_t packet;
static int *flag, *started;

static hsa_kernel_dispatch_packet_t *first_slot(void) { return client.queue->base_address; }

// CHECK:      simulator: packet 0 of queue 0 is refused: its kernarg block at 0x{{.*}}8 is not
// CHECK-SAME: aligned to 16 bytes
// CHECK-NEXT: simulator: it launches kernel await_flag
// CHECK-NEXT: queue error: HSA_STATUS_ERROR_INVALID_ARGUMENT
static void misaligned_kernarg(void) {
  packet.kernarg_address = (char *)packet.kernarg_address + 8;
}

// CHECK: is refused: its kernarg block has 12 bytes, and the kernel needs 16
static void short_kernarg(void) { packet.kernarg_address = shared_memory(12); }

// CHECK: is refused: its kernarg block at {{.*}} hsa_amd_agents_allow_access has not named this GPU
static void inaccessible_kernarg(void) {
  packet.kernarg_address = allocate_in(client.host_pool, 16);
}

// CHECK:      is refused: its workgroup has 1025 work-items, not 1 to 1024
// CHECK:      queue error: HSA_STATUS_ERROR_INVALID_ARGUMENT
static void large_workgroup(void) { packet.workgroup_size_x = 1025; }

// CHECK:      is refused: 0 x 1 x 1 is no grid of 3 dimensions
// CHECK:      queue error: HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS
static void empty_grid(void) { packet.grid_size_x = 0; }

// CHECK:      is refused: it asks for 65537 bytes of LDS, and the limit is 65536
// CHECK:      queue error: HSA_STATUS_ERROR_INVALID_ALLOCATION
static void large_lds(void) { packet.group_segment_size = 65537; }

// CHECK:      is refused: it asks for 262129 bytes of scratch for each work-item, and the limit is
// CHECK:      queue error: HSA_STATUS_ERROR_OUT_OF_RESOURCES
static void large_scratch(void) { packet.private_segment_size = 262129; }

// CHECK: is refused: its type, 4, is neither a kernel dispatch nor a barrier
static void agent_dispatch(void) { packet.header = HSA_PACKET_TYPE_AGENT_DISPATCH; }

// CHECK:      is refused: 0x{{.*}} is no kernel of a frozen executable on this GPU
// CHECK-NEXT: queue error: HSA_STATUS_ERROR_INVALID_CODE_OBJECT
static void unloaded_kernel(void) { MUST(hsa_executable_destroy(client.executable)); }

// CHECK:      is refused: it was published before it was whole: kernel_object is not written
// CHECK-NEXT: queue error: HSA_STATUS_ERROR_INVALID_PACKET_FORMAT
static void early_header(void) {
  memcpy(first_slot(), &packet, offsetof(hsa_kernel_dispatch_packet_t, kernel_object));
  hsa_signal_store_screlease(client.queue->doorbell_signal, 0);
  pause();
}

static void start_and_hold(void) {
  submit(client.queue, &packet);
  while (!__atomic_load_n(started, __ATOMIC_RELAXED))
    usleep(100);
}

// CHECK: packet 0 of queue 0 is refused: it was changed after it was published
static void late_field(void) {
  start_and_hold();
  first_slot()->group_segment_size = 4;
  __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  pause();
}

// CHECK:      packet 64 of queue 0 is refused: queue overrun: the queue holds 64 packets, and the
// CHECK-SAME: read index is still 0
static void overrun(void) {
  start_and_hold();
  for (int i = 1; i < QUEUE_SIZE; i++)
    submit(client.queue, &packet);
}

// CHECK: is refused: 0x{{.*}} is no live signal
static void dead_signal(void) {
  hsa_signal_t dead = new_signal(0);
  MUST(hsa_signal_destroy(dead));
  submit(client.queue,
         &(hsa_barrier_or_packet_t){.header = HSA_PACKET_TYPE_BARRIER_OR, .dep_signal = {dead}});
}

static void copy_to_device(void *from, size_t bytes) {
  MUST(hsa_amd_memory_async_copy(device_memory(64), client.gpu, from, client.cpu, bytes, 0, NULL,
                                 packet.completion_signal));
  pause();
}

// CHECK:      simulator: host pointer: a copy reads 64 bytes at 0x
// CHECK:      memory fault
static void copy_unlocked(void) { copy_to_device(&packet, sizeof packet); }

// CHECK:      simulator: out of bounds: a copy writes 65 bytes at 0x
// CHECK-NEXT: is 0 bytes past the end of the 64-byte allocation
static void copy_too_much(void) { copy_to_device(shared_memory(65), 65); }

// CHECK: simulator: hsa_amd_agents_allow_access: the CPU may never access the device memory at 0x
static void forbidden_pool(void) {
  MUST(hsa_amd_agents_allow_access(1, &client.cpu, NULL, device_memory(64)));
}

int main(int argc, char **argv) {
  static void (*const mistakes[])(void) = {
      misaligned_kernarg, short_kernarg, inaccessible_kernarg, large_workgroup,
      empty_grid,         large_lds,     large_scratch,        agent_dispatch,
      unloaded_kernel,    early_header,  late_field,           overrun,
      dead_signal,        copy_unlocked, copy_too_much,        forbidden_pool};
  start_client();
  flag = shared_memory(sizeof *flag);
  started = shared_memory(sizeof *started);
  packet = kernel_packet("await_flag", 1, 1, flag, started);
  mistakes[strtol(argv[argc - 1], NULL, 10)]();
  run_packet(packet);
  return finish();
}

#endif

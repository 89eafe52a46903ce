// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Workgroups, queues, copies and the host overlap, so each may wait for another.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=gfx90a
// RUN: export OMPWAVE_SIM=gfx90a OMPWAVE_SIM_CUS=8
// RUN: %t
// RUN: env OMPWAVE_SIM_SEED=1 OMPWAVE_SIM_STALE_CACHE=1 %t
//
// A program that is itself sanitised:
// RUN: %if !sanitizer %{ for kind in address,undefined thread; do \
// RUN:   %bare-clang -g -fsanitize=$kind -fno-sanitize-recover=all -I%root/test/include %s \
// RUN:     -o sanitised -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir && ./sanitised || exit; \
// RUN:   done %}
#include "Inputs/client.h"

// Eight compute units hold 32 waves each.
enum { RESIDENT_TEAMS = 8 * 32 / 2 };

#ifdef __AMDGCN__

KERNEL meet(int *arrived) {
  if (THREAD == 0) {
    __atomic_fetch_add(arrived, 1, __ATOMIC_RELAXED);
    while (PEEK(arrived) < RESIDENT_TEAMS)
      continue;
  }
  barrier();
}

KERNEL await_flag(int *flag, int *started) {
  POKE(started, 1);
  while (!PEEK(flag))
    __builtin_amdgcn_s_sleep(1);
}

KERNEL set_flag(int *flag) { POKE(flag, 1); }

// A signal's value follows its kind.
KERNEL clear_signal(int64_t *signal) { POKE(&signal[1], 0); }

#else

static hsa_signal_t start_waiter(int *flag) {
  int *started = shared_memory(sizeof *started);
  hsa_signal_t done = start_packet(client.queue, kernel_packet("await_flag", 1, 1, flag, started));
  while (!__atomic_load_n(started, __ATOMIC_RELAXED))
    usleep(100);
  return done;
}

static bool is_pending(hsa_signal_t signal) {
  return hsa_signal_wait_relaxed(signal, HSA_SIGNAL_CONDITION_EQ, 0, 20000000,
                                 HSA_WAIT_STATE_BLOCKED) == 1;
}

// For longer than a deadlock takes to be reported when the host waits too.
static void wait_for_host(void) {
  int *flag = shared_memory(sizeof *flag);
  hsa_signal_t done = start_waiter(flag);
  usleep(1300000);
  EXPECT(is_pending(done));
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
  wait_for(done);
}

static void wait_for_other_queue(void) {
  int *flag = device_zeros(sizeof *flag);
  hsa_signal_t done = start_waiter(flag);
  hsa_queue_t *other = new_queue();
  hsa_barrier_and_packet_t gate = {.header =
                                       header_of(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_NONE),
                                   .dep_signal = {[3] = new_signal(1)}};
  submit(other, &gate);
  start_packet(other, kernel_packet("set_flag", 1, 1, flag, NULL));
  EXPECT(is_pending(done));
  hsa_signal_store_screlease(gate.dep_signal[3], 0);
  wait_for(done);
  MUST(hsa_queue_destroy(other));
}

static void wait_for_copy(void) {
  MUST(hsa_amd_profiling_set_profiler_enabled(client.queue, 1));
  MUST(hsa_amd_profiling_async_copy_enable(true));
  int *flag = device_zeros(sizeof *flag);
  int *one = shared_memory(sizeof *one);
  hsa_signal_t done = start_waiter(flag);
  hsa_signal_t gate = new_signal(1);
  hsa_signal_t copied = new_signal(1);
  MUST(hsa_amd_memory_async_copy(flag, client.gpu, one, client.cpu, sizeof *one, 1, &gate, copied));
  EXPECT(is_pending(copied));
  *one = 1;
  hsa_signal_subtract_screlease(gate, 1);
  wait_for(copied);
  wait_for(done);
  hsa_amd_profiling_dispatch_time_t kernel;
  hsa_amd_profiling_async_copy_time_t copy;
  uint64_t now;
  MUST(hsa_amd_profiling_get_dispatch_time(client.gpu, done, &kernel));
  MUST(hsa_amd_profiling_get_async_copy_time(copied, &copy));
  MUST(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &now));
  EXPECT(kernel.start < copy.start && copy.start <= kernel.end && kernel.end <= now);
  EXPECT(copy.start <= copy.end && copy.end <= now);
}

static bool pass_on(hsa_signal_value_t value, void *next) {
  hsa_signal_store_screlease(*(hsa_signal_t *)next, value);
  return false;
}

static void handler_sees_kernel_write_signal(void) {
  hsa_signal_t written = new_signal(1);
  hsa_signal_t handled = new_signal(1);
  MUST(hsa_amd_signal_async_handler(written, HSA_SIGNAL_CONDITION_LT, 1, pass_on, &handled));
  run("clear_signal", 1, 1, (void *)written.handle, NULL);
  wait_for(handled);
}

static void go_round_the_ring(void) {
  enum { LAUNCHES = 20 * QUEUE_SIZE };
  hsa_kernel_dispatch_packet_t packet = kernel_packet("set_flag", 1, 1, device_memory(4), NULL);
  hsa_signal_store_relaxed(packet.completion_signal, LAUNCHES);
  for (int left = LAUNCHES; left; left--) {
    hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_LT, left + QUEUE_SIZE,
                              UINT64_MAX, HSA_WAIT_STATE_BLOCKED);
    submit(client.queue, &packet);
  }
  wait_for(packet.completion_signal);
  EXPECT_EQ(hsa_queue_load_read_index_scacquire(client.queue),
            hsa_queue_load_write_index_relaxed(client.queue));
}

int main(void) {
  start_client();
  int *arrived = device_zeros(sizeof *arrived);
  run("meet", RESIDENT_TEAMS, 128, arrived, NULL);
  EXPECT_EQ(read_device_int(arrived), RESIDENT_TEAMS);
  wait_for_host();
  wait_for_other_queue();
  wait_for_copy();
  handler_sees_kernel_write_signal();
  go_round_the_ring();
  start_waiter(device_zeros(sizeof(int)));
  MUST(hsa_queue_destroy(client.queue)); // ends the kernel that still waits
  return finish();
}

#endif

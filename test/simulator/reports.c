// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each kind of bad access is reported with its cause, team, thread and line, then raised through
// HSA. Loads that the compiler may widen are not.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=%arch
// RUN: %t
// RUN: for fault in past-end before-start tail freed range-past-end range-freed host null junk \
// RUN:   not-allowed wild unlocked misaligned lds stack trap jump unsupported bad_register; do \
// RUN:   not %t $fault 2>&1 || exit; done | FileCheck %s
// RUN: not --crash %t unhandled 2>&1 | FileCheck %s --check-prefix=UNHANDLED
// RUN: env OMPWAVE_SIM_APU=1 not %t constant 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=%arch -g0
// RUN: not %t null 2>&1 | FileCheck %s --check-prefix=NO-LINES
// SWEEP: arch
#include "Inputs/client.h"

#ifdef __AMDGCN__

static inline void put(int *place, int value) { *place = value; }

// CHECK:      simulator: out of bounds: write of 4 bytes at [[ADDRESS:0x[0-9a-f]+]]
// CHECK-NEXT: simulator: [[ADDRESS]] is 0 bytes past the end of the 796-byte allocation at 0x
// CHECK-NEXT: simulator: in kernel fill on gfx{{.*}}, team 1, thread 99
// CHECK-NEXT: simulator: at {{.*}}reports.c:[[#@LINE-5]]:{{[0-9]+}} in put
// CHECK-NEXT: simulator: from {{.*}}reports.c:[[#@LINE+2]]:{{[0-9]+}} in fill
// CHECK-NEXT: memory fault: address 0x{{.*}}000, reasons 0x1
KERNEL fill(int *values) { put(&values[TEAM * 100 + THREAD], 1); }

// CHECK:      simulator: out of bounds: write of 4 bytes
// CHECK-NEXT: is 4 bytes before the start of the 800-byte allocation
// CHECK:      simulator: out of bounds: write of 4 bytes
// CHECK-NEXT: is 0 bytes past the end of the 799-byte allocation
// CHECK:      simulator: use after free: write of 4 bytes
// CHECK-NEXT: is {{0|400}} bytes into the 800-byte allocation at 0x{{.*}}, which was freed
// CHECK:      simulator: out of bounds: write of 4 bytes
// CHECK-NEXT: is 0 bytes past the end of the 796-byte allocation
// CHECK:      simulator: use after free: write of 4 bytes
// CHECK-NEXT: is {{0|400}} bytes into the 800-byte allocation at 0x{{.*}}, which was freed
// CHECK:      simulator: host pointer: write of 4 bytes
// CHECK-NEXT: is host memory that was never mapped to the device
// CHECK:      simulator: null pointer: write of 4 bytes at 0{{(x190)?$}}
// CHECK:      simulator: uninitialised pointer: atomic update of 4 bytes
KERNEL follow(int **pointer) { __atomic_fetch_add(*pointer, 1, __ATOMIC_RELAXED); }

// CHECK:      simulator: inaccessible memory: write of 4 bytes
// CHECK-NEXT: hsa_amd_agents_allow_access has not named this GPU
// CHECK:      simulator: wild pointer: write of 4 bytes
// CHECK-NEXT: is in no allocation of the device or the host
// CHECK:      simulator: use after free: write of 4 bytes
// CHECK-NEXT: which was unlocked
// CHECK:      simulator: misaligned address: atomic update of 4 bytes at 0x{{.*}}2
// CHECK-NEXT: simulator: in kernel increment
KERNEL increment(int *counter) { __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); }

// CHECK:      simulator: LDS overrun: write of 4 bytes at offset 280, and the team has 280 bytes
// CHECK-NEXT: simulator: in kernel overrun_lds on gfx{{.*}}, team 0, thread 70
// CHECK-NEXT: simulator: at {{.*}}reports.c:[[#@LINE+4]]:
// CHECK-NEXT: queue error: HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION
KERNEL overrun_lds(void) {
  static volatile int LDS slots[70];
  slots[THREAD] = 1;
}

// CHECK:      simulator: stack overflow: write of {{.*}}, and the stack has 2048 bytes
// CHECK-NEXT: simulator: in kernel overflow_stack on gfx{{.*}}, team 0, thread 5
// CHECK-NEXT: simulator: at {{.*}}reports.c:{{.*}} in descend
// CHECK-NEXT: simulator: from {{.*}}reports.c:[[#@LINE+5]]:{{.*}} in descend
// CHECK-NEXT: simulator: ({{[0-9]+}} calls deep)
// CHECK-NEXT: queue error: HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION
__attribute__((noinline)) static int descend(int depth) {
  volatile int frame = depth;
  return depth ? descend(depth - 1) + frame : 0;
}

KERNEL overflow_stack(int *result) { *result = descend(THREAD == 5 ? 1000 : 2); }

// CHECK:      simulator: trap: the kernel executes 's_trap 2'
// CHECK-NEXT: simulator: in kernel trap on gfx{{.*}}, team 0, thread 66
// CHECK:      queue error: HSA_STATUS_ERROR_EXCEPTION
KERNEL trap(void) {
  __builtin_debugtrap();
  if (THREAD == 66)
    __builtin_trap();
}

// CHECK:      simulator: bad jump: 0x{{.*}} is no code of this GPU
// CHECK-NEXT: simulator: in kernel jump
// CHECK-NEXT: simulator: at {{.*}}reports.c:[[#@LINE+2]]:
// CHECK:      queue error: HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION
KERNEL jump(void (*function)(void)) { function(); }

// CHECK:      simulator: unsupported instruction 's_ttracedata'
// CHECK-NEXT: simulator: in kernel unsupported
// CHECK:      queue error: HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION
KERNEL unsupported(void) { __asm__ volatile("s_ttracedata"); }

// The compiler does not count a register that is named in the text alone.
// CHECK: simulator: bad register: the kernel has {{.*}} and executes 'v_mov_b32_e32 v200, 0'
KERNEL bad_register(void) { __asm__ volatile("v_mov_b32 v200, 0"); }

// UNHANDLED: simulator: null pointer
// UNHANDLED: simulator: no system event handler took the memory fault at 0

// CONSTANT: simulator: read-only memory: write of 4 bytes
// CONSTANT: memory fault: address {{.*}}, reasons 0x2

// NO-LINES:      simulator: at fill+0x
// NO-LINES-NEXT: simulator: compile with -g to see source lines

typedef int three_ints __attribute__((ext_vector_type(3)));
KERNEL read_widened(const CONSTANT three_ints *in, int *out) {
  three_ints all = *in;
  *out = all.x + all.y + all.z;
}

#else

enum { BYTES = 800 };

static int *sub_allocate(size_t bytes) {
  int *pool = device_memory(1 << 20);
  MUST(hsa_memory_register(pool + 1000, bytes));
  return pool + 1000;
}

static void *bad_pointer(const char *fault) {
  static int on_host[BYTES];
  static const int constant[BYTES] = {1};
  int *good = device_memory(BYTES);
  int *range = sub_allocate(BYTES);
  run("fill", 2, 100, good, NULL);
  run("fill", 2, 100, range, NULL);
  MUST(hsa_memory_deregister(range, BYTES));
  void *alias;
  MUST(hsa_amd_memory_lock(on_host, BYTES, NULL, 0, &alias));
  MUST(hsa_amd_memory_unlock(on_host));
  if (!strcmp(fault, "freed"))
    MUST(hsa_amd_memory_pool_free(good));
  const struct {
    const char *fault;
    const void *pointer;
  } pointers[] = {{"past-end", device_memory(BYTES - 4)},
                  {"before-start", good - 1},
                  {"tail", device_memory(BYTES - 1)},
                  {"freed", good},
                  {"range-past-end", sub_allocate(BYTES - 4)},
                  {"range-freed", range},
                  {"host", on_host},
                  {"wild", (void *)0x123400000000000},
                  {"unlocked", alias},
                  {"constant", constant},
                  {"not-allowed", allocate_in(client.host_pool, BYTES)}};
  for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
    if (!strcmp(fault, pointers[i].fault))
      return (void *)pointers[i].pointer;
  return NULL;
}

static void run_with_stack(const char *kernel, void *argument) {
  hsa_kernel_dispatch_packet_t packet = kernel_packet(kernel, 1, 100, argument, NULL);
  packet.private_segment_size = 2048;
  run_packet(packet);
}

static void forget_fault_handler(void) {
  MUST(hsa_shut_down());
  MUST(hsa_init());
  client.queue = new_queue();
}

int main(int argc, char **argv) {
  start_client();
  const char *fault = argc > 1 ? argv[1] : "";
  if (!strcmp(fault, "unhandled"))
    forget_fault_handler();
  if (!*fault)
    run("read_widened", 1, 1, device_memory(3 * sizeof(int)), device_memory(sizeof(int)));
  else if (!strcmp(fault, "junk"))
    run("follow", 1, 1, device_memory(sizeof(int *)), NULL);
  else if (!strcmp(fault, "misaligned"))
    run("increment", 1, 1, (char *)device_memory(BYTES) + 2, NULL);
  else if (!strcmp(fault, "lds"))
    run("overrun_lds", 1, 100, NULL, NULL);
  else if (!strcmp(fault, "stack"))
    run_with_stack("overflow_stack", device_memory(sizeof(int)));
  else if (!strcmp(fault, "jump"))
    run_with_stack("jump", (void *)forget_fault_handler);
  else if (!strcmp(fault, "trap") || !strcmp(fault, "unsupported") ||
           !strcmp(fault, "bad_register"))
    run(fault, 1, 100, NULL, NULL);
  else
    run("fill", 2, 100, bad_pointer(fault), NULL);
  return finish();
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Message passing between two workgroups: with stale caches, it works with both fences at the
// agent's scope, and in no other way. A packet's fences are needed too.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: try() { \
// RUN:   %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=$1 && \
// RUN:   OMPWAVE_SIM=$1 OMPWAVE_SIM_STALE_CACHE=$2 %t; }
// RUN: try gfx90a 1 | FileCheck %s --check-prefixes=CHECK,GFX90A
// RUN: try gfx942 1 | FileCheck %s --check-prefixes=CHECK,GFX942
// RUN: for id in 906 1030 1100 1201; do try gfx$id 1 | FileCheck %s || exit; done
// RUN: try gfx942 0 | FileCheck %s --check-prefix=COHERENT --implicit-check-not=stale
//
// CHECK:       both_fences: fresh
// CHECK-NEXT:  no_acquire: stale
// CHECK-NEXT:  narrow_acquire: stale
// CHECK-NEXT:  no_release: stale
// GFX90A-NEXT: narrow_release: stale
// GFX942-NEXT: narrow_release: stale
// CHECK:       scalar load: stale
// GFX90A-NEXT: release scope 0: next kernel fresh, copy stale
// GFX90A-NEXT: release scope 1: next kernel fresh, copy stale
// GFX942-NEXT: release scope 0: next kernel stale, copy stale
// GFX942-NEXT: release scope 1: next kernel fresh, copy fresh
// CHECK:       release scope 2: next kernel fresh, copy fresh
// CHECK-NEXT:  no acquire scope: stale
// COHERENT:    release scope 2
#include "Inputs/client.h"

// Each member has a cache line of its own.
struct message {
  _Alignas(128) int data;
  _Alignas(128) int flag;
};

#ifdef __AMDGCN__

// "singlethread" emits nothing, but keeps the compiler from moving the accesses.
#define PASS_MESSAGE(name, release_scope, acquire_scope)                                           \
  KERNEL name(struct message *message, int *received) {                                            \
    int *data = &message[THREAD].data;                                                             \
    if (TEAM == 1) {                                                                               \
      *data = 1;                                                                                   \
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, release_scope);                                     \
      POKE(&message->flag, 1);                                                                     \
    } else {                                                                                       \
      while (!PEEK(&message->flag))                                                                \
        __builtin_amdgcn_s_sleep(1);                                                               \
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, acquire_scope);                                     \
      *received = *data;                                                                           \
    }                                                                                              \
  }

PASS_MESSAGE(both_fences, "agent", "agent")
PASS_MESSAGE(no_acquire, "agent", "singlethread")
PASS_MESSAGE(narrow_acquire, "agent", "wavefront")
PASS_MESSAGE(no_release, "singlethread", "agent")
PASS_MESSAGE(narrow_release, "workgroup", "agent")

// The scalar cache does not see even its own wave's stores.
KERNEL load_scalar(struct message *message, int *received) {
  const CONSTANT int *constant = (const CONSTANT int *)&message->data;
  int before = *constant;
  __asm__ volatile("" : "+s"(constant) : "s"(before));
  __atomic_store_n(&message->data, 1, __ATOMIC_SEQ_CST);
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  __asm__ volatile("" : "+s"(constant) : : "memory");
  *received = *constant;
}

KERNEL write_data(struct message *message) { message->data = 1; }
KERNEL read_data(const struct message *message, int *received) { *received = message[THREAD].data; }

#else

static const char *age(int value) { return value ? "fresh" : "stale"; }

static void release_with_scope(hsa_fence_scope_t scope, int *received) {
  struct message *message = device_zeros(sizeof *message);
  hsa_kernel_dispatch_packet_t packet = kernel_packet("write_data", 1, 1, message, NULL);
  packet.header = header_of(HSA_PACKET_TYPE_KERNEL_DISPATCH, scope);
  run_packet(packet);
  int copied = read_device_int(&message->data);
  run("read_data", 1, 1, message, received);
  printf("release scope %d: next kernel %s, copy %s\n", scope, age(*received), age(copied));
}

static void acquire_with_no_scope(int *received) {
  struct message *message = device_zeros(sizeof *message);
  run("write_data", 1, 1, message, NULL);
  hsa_kernel_dispatch_packet_t packet = kernel_packet("read_data", 1, 1, message, received);
  packet.header &= ~(HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE);
  run_packet(packet);
  printf("no acquire scope: %s\n", age(*received));
}

int main(void) {
  static const char *const kernels[] = {"both_fences", "no_acquire", "narrow_acquire", "no_release",
                                        "narrow_release"};
  start_client();
  int *received = shared_memory(sizeof *received);
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
    run(kernels[i], 2, 1, device_zeros(sizeof(struct message)), received);
    printf("%s: %s\n", kernels[i], age(*received));
  }
  run("load_scalar", 1, 1, device_zeros(sizeof(struct message)), received);
  printf("scalar load: %s\n", age(*received));
  for (hsa_fence_scope_t scope = HSA_FENCE_SCOPE_NONE; scope <= HSA_FENCE_SCOPE_SYSTEM; scope++)
    release_with_scope(scope, received);
  acquire_with_no_scope(received);
  return 0;
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels that need no device library, for tests of the plugins alone.
#include <stdint.h>

#define VISIBLE __attribute__((used, visibility("protected")))
#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel)) VISIBLE void
#define THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define TEAM(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define TEAMS_X __nvvm_read_ptx_sreg_nctaid_x()
#elif defined(__AMDGCN__)
#define KERNEL __attribute__((amdgpu_kernel)) VISIBLE void
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define TEAM(axis) __builtin_amdgcn_workgroup_id_##axis()
#define TEAMS_X (*(const uint32_t *)__builtin_amdgcn_implicitarg_ptr())
#else // for the linters
#define KERNEL void
#define THREAD(axis) 0
#define THREADS(axis) 1
#define TEAM(axis) 0
#define TEAMS_X 1
#endif

VISIBLE uint64_t setting = 7;
VISIBLE uint64_t zeroed[4];
VISIBLE volatile uint64_t history;

__attribute__((constructor(300))) void second(void) { history = history * 10 + 2; }
__attribute__((constructor(200))) void first(void) { history = history * 10 + 1; }
__attribute__((destructor(300))) void third(void) { history = history * 10 + 3; }
__attribute__((destructor(200))) void fourth(void) { history = history * 10 + 4; }

// Does not commute, so the result tells the order of the launches.
KERNEL step(uint64_t *values, uint64_t addend) {
  uint64_t *value = &values[TEAM(x) * THREADS(x) + THREAD(x)];
  *value = *value * 3 + addend;
}

KERNEL read_setting(uint64_t *out) { *out = setting; }

KERNEL mark_grid(uint64_t *cells) {
  uint64_t team = TEAM(y) * TEAMS_X + TEAM(x);
  uint64_t thread = (THREAD(z) * THREADS(y) + THREAD(y)) * THREADS(x) + THREAD(x);
  cells[team * THREADS(x) * THREADS(y) * THREADS(z) + thread] = team * 1000 + thread;
}

KERNEL raise_then_await(uint64_t *mine, uint64_t *other) {
  __atomic_store_n(mine, 1, __ATOMIC_RELAXED);
  while (!__atomic_load_n(other, __ATOMIC_RELAXED))
    ;
}

static __attribute__((noinline)) uint64_t sum_to(uint64_t n) {
  volatile uint64_t frame[8];
  frame[n % 8] = n;
  return n ? sum_to(n - 1) + frame[n % 8] : 0;
}

KERNEL recurse(uint64_t *out, uint64_t depth) { *out = sum_to(depth); }

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Dependent target tasks share a queue and one wait, and whatever else depends on one of them still
// sees its kernel finished.
//
// RUN: %compile-and-run
// RUN: env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %t ungated
// RUN: env OMP_CANCELLATION=true %t
// RUN: %if simulator %{ %cc -fno-sanitize=all -shared -fPIC %S/../plugins/Inputs/hsa-shim.c -o libhsa-runtime64.so.1 %}
// RUN: %if simulator %{ SHIM_LOG=calls %S/../plugins/Inputs/with-shim.sh %simdir %t chain %}
// RUN: %if simulator && !sanitize-thread %{ test "$(grep -c hsa_signal_wait calls)" -lt 30 %}
// SWEEP: clang
#include "check.h"

#include <sched.h>
#include <string.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

enum { SPIN = 300 };
static unsigned state[2];

// Slow enough that the host would get ahead of a kernel that nobody had waited for.
#pragma omp begin declare target
static unsigned step(unsigned value, unsigned salt) {
  for (int i = 0; i < SPIN; i++)
    value = value * 1664525 + salt + (value >> 13);
  return value;
}
#pragma omp end declare target

// Holds back the tasks that depend on `*object`, so that they have time to form chains.
static int gate_is_open, has_gate;
static void close_gate(const unsigned *object) {
  gate_is_open = !has_gate;
#pragma omp target nowait depend(inout : object[0]) map(gate_is_open) if (0)
  while (!__atomic_load_n(&gate_is_open, __ATOMIC_ACQUIRE))
    sched_yield();
  (void)object;
}

static void open_gate(void) {
  __atomic_store_n(&gate_is_open, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
}

static void chain(unsigned length) {
  unsigned expected = state[0];
#pragma omp target enter data map(to : state)
  close_gate(state);
  for (unsigned i = 0; i < length; i++) {
#pragma omp target nowait depend(inout : state[0])
    state[0] = step(state[0], i);
    expected = step(expected, i);
  }
#pragma omp target exit data map(from : state) nowait depend(inout : state[0])
  open_gate();
  EXPECT_EQ(state[0], expected);
}

// The kernels write host memory, which the host reads between them in each way that it can.
static void host_in_between(unsigned *value) {
  unsigned expected = *value = 1, other = 0;
  close_gate(value);
  for (unsigned i = 0; i < 40; i++) {
    expected = step(expected, i);
#pragma omp target nowait depend(inout : value[0]) is_device_ptr(value) if (i % 7 != 6)
    *value = step(*value, i);
    if (i % 5 == 2) {
#pragma omp task depend(in : value[0])
      EXPECT_EQ(*value, expected);
    } else if (i % 5 == 4) {
      // This one only reads, so it cannot join the chain.
#pragma omp target nowait depend(in : value[0]) map(to : value[0 : 1]) map(other)
      other += *value != expected;
    }
  }
  open_gate();
  EXPECT(*value == expected && other == 0);
}

// Kernels with results of their own, and a reduction, take part too.
static void mixed_maps(void) {
  unsigned sums[8] = {0};
  state[1] = 0;
#pragma omp target data map(state)
  {
    close_gate(state);
    for (int i = 0; i < 8; i++) {
#pragma omp target nowait depend(inout : state[0])
      state[1]++;
#pragma omp target teams distribute parallel for nowait depend(inout : state[0])                   \
    reduction(+ : sums[i : 1])
      for (int j = 0; j < 300; j++)
        sums[i] += state[1];
    }
    open_gate();
  }
  for (int i = 0; i < 8; i++)
    EXPECT_EQ(sums[i], 300 * (i + 1));
}

// Two chains grow side by side, and each end of a taskgroup finds its own tasks finished.
static void groups(unsigned *values) {
  unsigned expected[2] = {values[0] = 1, values[1] = 2};
  for (unsigned i = 0; i < 6; i++) {
    for (unsigned round = 0; round < 4; round++) {
      unsigned *value = &values[round % 2];
      expected[round % 2] = step(expected[round % 2], i);
#pragma omp target nowait depend(inout : value[0]) is_device_ptr(value)
      *value = step(*value, i);
    }
#pragma omp taskgroup
    {
#pragma omp target nowait depend(inout : values[0]) is_device_ptr(values)
      values[0] = step(values[0], i);
    }
    expected[0] = step(expected[0], i);
    EXPECT_EQ(values[0], expected[0]);
  }
#pragma omp taskwait
  EXPECT_EQ(values[1], expected[1]);
}

// Each task takes the default device of the moment when it was created.
static void changing_devices(void) {
  int on_host[6] = {0}, device = omp_get_default_device();
  close_gate(state);
  for (int i = 0; i < 6; i++) {
    omp_set_default_device(i / 2 == 1 ? omp_get_initial_device() : device);
#pragma omp target nowait depend(inout : state[0]) map(from : on_host[i : 1])
    on_host[i] = omp_is_initial_device();
  }
  open_gate();
  EXPECT(!memcmp(on_host, (int[]){0, 0, 1, 1, 0, 0}, sizeof on_host));
}

int main(int count, char **arguments) {
  has_gate = strcmp(arguments[count - 1], "ungated") != 0;
  if (strcmp(arguments[count - 1], "chain") == 0) {
    chain(200);
    return finish_on_device();
  }
  chain(600);
  unsigned *values = llvm_omp_target_alloc_host(2 * sizeof *values, omp_get_default_device());
  host_in_between(values);
  groups(values);
  changing_devices();
  mixed_maps();
  return finish_on_device();
}

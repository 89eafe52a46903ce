// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device memory is finite, cheap and apart from the host's; locks, copies and fills reach it.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=gfx90a
// RUN: export OMPWAVE_SIM=gfx90a
// RUN: %t
// RUN: %if !sanitizer %{ not --crash %t touch-device-memory %}
// RUN: env OMPWAVE_SIM_APU=1 %t touch-device-memory
// RUN: env OMPWAVE_SIM_APU=1 %t touch-host-memory
// RUN: env HSA_XNACK=1 %t touch-host-memory
#include "Inputs/client.h"

#ifdef __AMDGCN__

KERNEL add_index(int *values) { values[TEAM * 64 + THREAD] += (int)(TEAM * 64 + THREAD); }
KERNEL mark_blocks(int **blocks) { *blocks[TEAM * 64 + THREAD] = 1; }

#else

#include <sys/resource.h>

enum { COUNT = 64 * 100, BYTES = COUNT * sizeof(int), RANGES = 64 * 1600, RANGE_STRIDE = 8 };

static void copy(void *to, const void *from) {
  hsa_signal_t done = new_signal(1);
  MUST(hsa_amd_memory_async_copy(to, client.gpu, from, client.gpu, BYTES, 0, NULL, done));
  wait_for(done);
}

static void expect_indices_plus(const int *values, int extra) {
  for (int i = 0; i < COUNT; i++)
    EXPECT_EQ(values[i], i + extra);
}

static hsa_amd_pointer_info_t info_of(const void *pointer) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  MUST(hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL));
  return info;
}

static void round_trip_through_locked_memory(void) {
  static int values[COUNT];
  int *device = device_memory(BYTES);
  void *alias;
  MUST(hsa_amd_memory_lock(values, BYTES, NULL, 0, &alias));
  EXPECT_EQ(info_of(values + 1).type, HSA_EXT_POINTER_TYPE_LOCKED);
  EXPECT_EQ(info_of(values + 1).agentBaseAddress, alias);
  EXPECT_EQ(info_of(device + 1).agentOwner.handle, client.gpu.handle);
  EXPECT_EQ(info_of(device + 1).sizeInBytes, BYTES);
  MUST(hsa_amd_memory_fill(device, 7, COUNT));
  EXPECT_EQ(hsa_amd_memory_fill(device, 7, COUNT + 1), HSA_STATUS_ERROR_INVALID_ALLOCATION);
  run("add_index", COUNT / 64, 64, device, NULL);
  copy(alias, device);
  expect_indices_plus(values, 7);
  MUST(hsa_amd_memory_unlock(values));
  EXPECT_EQ(info_of(values).type, HSA_EXT_POINTER_TYPE_UNKNOWN);
  MUST(hsa_amd_memory_pool_free(device));
  EXPECT_EQ(hsa_amd_memory_pool_free(device), HSA_STATUS_ERROR_INVALID_ALLOCATION);
}

// Enough rounds to go round the address space, and so to use addresses again.
static void exhaust_device_memory(void) {
  for (int round = 0; round < 10; round++) {
    void *blocks[32];
    int count = 0;
    hsa_status_t status;
    while (!(status = hsa_amd_memory_pool_allocate(client.device_pool, 1 << 30, 0, &blocks[count])))
      count++;
    EXPECT_EQ(status, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    EXPECT_EQ(count, 15); // of 16 GiB, of which the code object has a little
    while (count)
      MUST(hsa_amd_memory_pool_free(blocks[--count]));
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  EXPECT(usage.ru_maxrss < 1 << 20); // in KiB
}

static void use_many_registered_ranges(void) {
  int *pool = device_memory(sizeof(int) * RANGES * RANGE_STRIDE);
  int **blocks = shared_memory(RANGES * sizeof *blocks);
  for (int i = 0; i < RANGES; i++) {
    blocks[i] = pool + i * RANGE_STRIDE;
    MUST(hsa_memory_register(blocks[i], sizeof(int)));
  }
  run("mark_blocks", RANGES / 64, 64, blocks, NULL);
  for (int i = 0; i < RANGES; i++)
    EXPECT_EQ(read_device_int(blocks[i]), 1);
}

int main(int argc, char **argv) {
  start_client();
  if (argc == 1) {
    round_trip_through_locked_memory();
    exhaust_device_memory();
    use_many_registered_ranges();
  } else if (!strcmp(argv[1], "touch-device-memory")) {
    *(volatile int *)device_memory(BYTES) = 1;
  } else {
    static int values[COUNT], copied[COUNT];
    run("add_index", COUNT / 64, 64, values, NULL);
    copy(copied, values);
    expect_indices_plus(copied, 0);
  }
  return finish();
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A tool may call device routines from its callbacks for a device's start and an image's load.
//
// RUN: %compile-and-run
#include "check.h"

#include <omp-tools.h>

// NOLINTBEGIN(misc-unused-parameters): OMPT fixes the callbacks' parameters
static int calls;

static void use_device(int device) {
  int value = 41, copy = 0, host = omp_get_initial_device();
  void *block = omp_target_alloc(sizeof value, device);
  EXPECT_EQ(omp_target_memcpy(block, &value, sizeof value, 0, 0, device, host), 0);
  EXPECT_EQ(omp_target_memcpy(&copy, block, sizeof value, 0, 0, host, device), 0);
  EXPECT_EQ(copy, value);
  EXPECT(!omp_target_is_present(&value, device));
  omp_target_free(block, device);
  calls++;
}

static void on_initialize(int device, const char *type, ompt_device_t *handle,
                          ompt_function_lookup_t lookup, const char *documentation) {
  use_device(device);
}

static void on_load(int device, const char *file, int64_t offset, void *vma, size_t bytes,
                    void *host, void *device_address, uint64_t module) {
  use_device(device);
}

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  set(ompt_callback_device_initialize, (ompt_callback_t)on_initialize);
  set(ompt_callback_device_load, (ompt_callback_t)on_load);
  return 1;
}

static void finalize(ompt_data_t *data) {}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
// NOLINTEND(misc-unused-parameters)

int main(void) {
#pragma omp target
  {
  }
  EXPECT_EQ(calls, 2);
  return finish_on_device();
}

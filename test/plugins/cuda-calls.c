// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Against a stand-in for NVIDIA's driver: a warm launch and its wait are one call each, a context
// that other code has changed is put back, and a sticky error names the kernel in flight.
//
// REQUIRES: toolchain
// RUN: yaml2obj %S/Inputs/cubin.yaml -o cubin
// RUN: %cc -shared -fPIC %S/Inputs/fake-libcuda.c -Wl,-soname,libcuda.so.1 -o libcuda.so.1
// RUN: %cc %s %objects(ompwave_plugins) libcuda.so.1 -lelf -o %t && env LD_LIBRARY_PATH=. %t
#include "Inputs/files.h"
#include "check.h"
#include "cuda/libcuda.h"
#include "cuda/table.h"

#include <string.h>

extern char fake_calls[];
extern CUresult fake_sticky_error;
extern CUcontext fake_current_context;

static void keep_fault(void *kept, const struct device_fault *fault) {
  *(struct device_fault *)kept = *fault;
}

static const char *calls_of(struct plugin_queue *queue, const struct launch *launch) {
  fake_calls[0] = '\0';
  EXPECT_EQ(cuda_plugin.launch(queue, launch, NULL), STATUS_OK);
  EXPECT_EQ(cuda_plugin.wait_queue(queue), STATUS_OK);
  return fake_calls;
}

int main(void) {
  const struct plugin *plugin = &cuda_plugin;
  struct device_fault fault = {0};
  struct device_options options = {.on_fault = keep_fault, .context = &fault};
  struct plugin_device *device = NULL;
  struct plugin_image *image = NULL;
  struct plugin_queue *queue = NULL, *other = NULL;
  struct kernel_resources resources;
  struct launch launch = {.teams = {1, 1, 1}, .threads = {1, 1, 1}};
  int count = 0;
  if (plugin->discover(&count) || plugin->open_device(0, &options, &device) ||
      plugin->load_image(device, read_image("cubin"), &image) ||
      plugin->find_kernel(image, "kernel", &launch.kernel, &resources) ||
      plugin->create_queue(device, &queue) || plugin->create_queue(device, &other))
    return puts(failure_message());

  EXPECT(plugin->resident_teams(launch.kernel, 1, 0) >= 1);
  calls_of(queue, &launch);
  EXPECT(strcmp(calls_of(queue, &launch), "cuLaunchKernel cuStreamSynchronize ") == 0);
  fake_current_context = NULL;
  EXPECT(strstr(calls_of(queue, &launch), "cuCtxSetCurrent cuLaunchKernel"));

  // Kernels that have been waited for are not suspected.
  fake_sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
  EXPECT_EQ(plugin->wait_queue(queue), STATUS_DEVICE_FAULT);
  EXPECT(fault.cause && strcmp(fault.cause, "memory access fault") == 0 && !fault.kernel);

  fake_sticky_error = CUDA_SUCCESS;
  EXPECT_EQ(plugin->launch(queue, &launch, NULL), STATUS_OK);
  fake_sticky_error = CUDA_ERROR_LAUNCH_FAILED;
  EXPECT_EQ(plugin->wait_queue(other), STATUS_DEVICE_FAULT);
  EXPECT(fault.kernel == launch.kernel && !fault.has_address);

  plugin->destroy_queue(queue);
  plugin->destroy_queue(other);
  plugin->unload_image(image);
  return finish();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls the HIP that the program has loaded. Each of its functions gives 0 for success.
#include "hip.h"

#include "common/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static struct {
  int (*DeviceGetByPCIBusId)(int *device, const char *bus_id);
  int (*GetDevice)(int *device);
  int (*SetDevice)(int device);
  int (*StreamCreate)(void **stream);
  int (*StreamSynchronize)(void *stream);
  int (*StreamDestroy)(void *stream);
  const char *(*GetErrorName)(int error);
} hip;

static enum status check(int error, const char *function) {
  return error ? fail("%s failed with %s", function, hip.GetErrorName(error)) : STATUS_OK;
}

#define HIP(name, ...) check(hip.name(__VA_ARGS__), "hip" #name)

// A library that uses HIP may be loaded at any time, and need not be in the global scope.
static bool find_hip(void) {
#define BINDING(name)                                                                              \
  {                                                                                                \
    "hip" #name, (void *)&hip.name                                                                 \
  }
  static const struct driver_function functions[] = {
      BINDING(DeviceGetByPCIBusId), BINDING(GetDevice),     BINDING(SetDevice),
      BINDING(StreamCreate),        BINDING(StreamDestroy), BINDING(StreamSynchronize),
      BINDING(GetErrorName)};
  static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool is_found; // guarded by lock
  void *library = NULL;
  for (size_t i = 0; i < COUNT_OF(names) && !library; i++)
    library = dlopen(names[i], RTLD_LAZY | RTLD_NOLOAD);
  pthread_mutex_lock(&lock);
  if (library && !is_found)
    is_found = bind_driver(library, "HIP", functions, COUNT_OF(functions)) == STATUS_OK;
  bool result = is_found;
  pthread_mutex_unlock(&lock);
  return result;
}

static enum status read_choice(bool *allows_hip) {
  const char *value = getenv("OMPWAVE_INTEROP");
  char word[8] = "hip", more[2];
  int words = value ? sscanf(value, "%7s %1s", word, more) : 0;
  *allows_hip = strcasecmp(word, "hip") == 0;
  if (words > 1 || (!*allows_hip && strcasecmp(word, "hsa") != 0))
    return fail("OMPWAVE_INTEROP='%s' is neither hip nor hsa", value);
  return STATUS_OK;
}

// HIP_VISIBLE_DEVICES may number the GPUs otherwise, or hide this one: `*device` is then -1.
static enum status find_device(const struct gpu *gpu, int *device) {
  uint32_t domain = 0, location = 0;
  TRY(HSA(agent_get_info, gpu->agent, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_DOMAIN, &domain));
  TRY(HSA(agent_get_info, gpu->agent, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_BDFID, &location));
  char bus_id[32];
  snprintf(bus_id, sizeof bus_id, "%04x:%02x:%02x.%x", domain, location >> 8 & 0xff,
           location >> 3 & 0x1f, location & 7);
  if (hip.DeviceGetByPCIBusId(device, bus_id))
    *device = -1;
  return STATUS_OK;
}

enum status hip_create_stream(const struct gpu *gpu, struct native_handles *handles) {
  bool allows_hip = false;
  int device = -1, current = 0;
  TRY(read_choice(&allows_hip));
  if (allows_hip && find_hip())
    TRY(find_device(gpu, &device));
  if (device < 0)
    return STATUS_OK;
  *handles = (struct native_handles){
      .runtime_id = 5, .runtime_name = "hip", .device = (void *)(intptr_t)device};
  TRY(HIP(GetDevice, &current));
  TRY(HIP(SetDevice, device));
  enum status status = HIP(StreamCreate, &handles->queue);
  TRY(HIP(SetDevice, current));
  return status;
}

enum status hip_wait_for_stream(void *stream) { return HIP(StreamSynchronize, stream); }

void hip_destroy_stream(void *stream) { hip.StreamDestroy(stream); }

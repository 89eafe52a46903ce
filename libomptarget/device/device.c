// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists the devices of every plugin, and starts one.
#include "device/device.h"

#include "amdgpu/table.h"
#include "cuda/table.h"
#include "device/driver_exit.h"
#include "device/pool.h"
#include "services/services.h"
#include "support/process_state.h"
#include "support/report.h"
#include "support/settings.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct plugin *const plugins[] = {&amdgpu_plugin, &cuda_plugin};
enum { PLUGIN_COUNT = sizeof plugins / sizeof(struct plugin *) };

static struct device *devices;
static atomic_int listed_count; // set last, so that a reader needs no lock
static char reason[1024];
static fault_handler *on_fault;
static void (*before_listing)(void);
static finding_listener *on_finding;

void set_fault_handler(fault_handler *handler) { on_fault = handler; }
void set_finding_listener(finding_listener *listener) { on_finding = listener; }
void set_listing_hook(void (*hook)(void)) { before_listing = hook; }

static void init_device(int number, const struct plugin *plugin, int index) {
  struct device *device = &devices[number];
  *device = (struct device){
      .number = number,
      .plugin = plugin,
      .plugin_index = index,
      .properties = plugin->properties(index),
      .is_simulated = plugin == &amdgpu_plugin && settings()->simulated,
      .mappings = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
      .images_lock = PTHREAD_MUTEX_INITIALIZER,
      .image_idle = PTHREAD_COND_INITIALIZER,
      .news_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
      .announced_serial = UINT64_MAX,
      .queues_lock = PTHREAD_MUTEX_INITIALIZER};
  snprintf(device->uid, sizeof device->uid, "%s-%d-%s", plugin->name, index,
           device->properties->target);
}

static int discover(const struct plugin *plugin) {
  int count;
  enter_driver();
  enum status status = plugin->discover(&count);
  leave_driver();
  if (status == STATUS_OK && plugin->listen_to_checks)
    plugin->listen_to_checks(on_finding);
  if (status == STATUS_OK)
    return count;
  size_t used = strlen(reason);
  snprintf(reason + used, sizeof reason - used, "%s%s: %s", used ? "; " : "", plugin->name,
           failure_message());
  return 0;
}

static void list_devices(void) {
  if (settings()->offload == OFFLOAD_DISABLED)
    return;
  if (before_listing)
    before_listing();
  int counts[PLUGIN_COUNT], total = 0;
  for (int i = 0; i < PLUGIN_COUNT; i++)
    total += counts[i] = discover(plugins[i]);
  if (total == 0)
    return;
  watch_for_fork();
  devices = calloc((size_t)total, sizeof *devices);
  if (!devices) {
    snprintf(reason, sizeof reason, "out of host memory");
    return;
  }
  for (int i = 0, number = 0; i < PLUGIN_COUNT; i++)
    for (int index = 0; index < counts[i]; index++)
      init_device(number++, plugins[i], index);
  listed_count = total;
}

int device_count(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, list_devices);
  return listed_count;
}

struct device *device_at(int number) {
  return number >= 0 && number < listed_count ? &devices[number] : NULL;
}

const char *no_device_reason(void) { return reason; }

const struct plugin *plugin_at(int index) { return index < PLUGIN_COUNT ? plugins[index] : NULL; }

static enum status create_helpers(struct device *device) {
  for (enum memory_kind kind = 0; kind <= MEMORY_MANAGED; kind++)
    TRY(pool_create(device->plugin, device->handle, kind, device->properties->memory_size,
                    &device->pools[kind]));
  TRY(services_create(device->plugin, device->handle, device->properties, settings()->heap_size,
                      &device->services));
  if (device->is_simulated && settings()->checks & (CHECK_BOUNDS | CHECK_UNINITIALISED))
    services_watch_heap(device->services);
  return STATUS_OK;
}

static enum status open_device(struct device *device) {
  assert(on_fault);
  struct device_options options = {settings()->stack_size, on_fault, device};
  TRY(device->plugin->open_device(device->plugin_index, &options, &device->handle));
  enum status status = create_helpers(device);
  if (status == STATUS_OK)
    return status;
  for (enum memory_kind kind = 0; kind <= MEMORY_MANAGED && device->pools[kind]; kind++)
    pool_destroy(device->pools[kind]);
  device->plugin->close_device(device->handle);
  return status;
}

// `all` means all that the device can have.
static void report_impossible_checks(const struct device *device) {
  static atomic_bool has_reported;
  uint32_t checks = settings()->named_checks & ~(uint32_t)CHECK_MAPS;
  if (checks && !device->is_simulated && !atomic_exchange(&has_reported, true))
    report("OMPWAVE_CHECK's races, uninitialised and bounds need the simulator, and are not "
           "checked on device %d (%s): "
           "build for an AMD GPU such as gfx90a, and set OMPWAVE_SIM=gfx90a",
           device->number, device->properties->name);
}

enum status device_start(struct device *device) {
  if (device->state == DEVICE_LISTED) {
    report_impossible_checks(device);
    enter_driver();
    enum status status = open_device(device);
    leave_driver();
    if (status == STATUS_OK) {
      device->state = DEVICE_STARTED;
    } else {
      device->start_failure = keep_failure_message();
      device->state = DEVICE_FAILED;
    }
  }
  if (device->state == DEVICE_FAILED)
    return fail("cannot start device %d (%s): %s", device->number, device->properties->name,
                device->start_failure);
  return STATUS_OK;
}

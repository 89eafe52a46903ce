// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The devices of this process. They are listed at first need, and each starts at its first use.
#ifndef OMPWAVE_DEVICE_H
#define OMPWAVE_DEVICE_H

#include "device/mapping_table.h"
#include "plugin.h"

#include <stdatomic.h>

enum device_state { DEVICE_LISTED, DEVICE_STARTED, DEVICE_FAILED };

struct device {
  int number;
  const struct plugin *plugin;
  int plugin_index;
  const struct device_properties *properties;
  char uid[96];
  bool is_simulated;

  _Atomic enum device_state state; // the fields down to `services` are fixed once it has started
  char *start_failure;
  struct plugin_device *handle;
  struct pool *pools[MEMORY_MANAGED + 1]; // one for each memory_kind
  struct services *services;

  struct mapping_table mappings;
  uint64_t checked_serial; // library_serial as the checks know it; guarded by their lock

  pthread_mutex_t images_lock; // guards starting the device, and the list
  pthread_cond_t image_idle;
  struct sanitizer *_Atomic sanitizer; // from the first image with -fgpu-sanitize on
  struct image *images;                // one for each registered library, oldest first
  _Atomic uint64_t library_serial;     // of the newest library that the list has caught up with
  atomic_bool has_indirect_functions;  // an image has, or once had
  atomic_bool refuses_all;             // the list is not empty, and nothing in it runs here

  pthread_mutex_t news_lock; // see images/loader.c; comes before images_lock
  bool is_announced, is_announcing;
  _Atomic uint64_t announced_serial; // library_serial as the observer knows it; at first UINT64_MAX

  pthread_mutex_t queues_lock; // guards the first list, and adding to the second
  struct queue *idle_queues;
  struct queue *_Atomic all_queues;
};

// Lists the devices if that has not been done. This is also the host's device number.
int device_count(void);
// Null unless a device with this number has been listed.
struct device *device_at(int number);
// Why there are no devices, in the plugins' words.
const char *no_device_reason(void);

// Null past the last plugin.
const struct plugin *plugin_at(int index);

// Call before any device starts. The handler's context is the `struct device`.
void set_fault_handler(fault_handler *handler);
void set_finding_listener(finding_listener *listener);

// The hook is called once, before any driver is opened.
void set_listing_hook(void (*hook)(void));

// Starts the device once. If that fails, it fails again with the same message. The caller holds
// `images_lock`.
enum status device_start(struct device *device);

#endif

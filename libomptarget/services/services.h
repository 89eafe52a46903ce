// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host side of the device library's services: the heap, the pool of data-sharing state, and
// output. There is one object for each device, and all images on the device share it.
#ifndef OMPWAVE_SERVICES_H
#define OMPWAVE_SERVICES_H

#include "common/elf_image.h"
#include "ompwave/services_abi.h"
#include "plugin.h"

struct services;

// Does no device work. `properties` must outlive the object. A `heap_size` of 0 is the default.
enum status services_create(const struct plugin *plugin, struct plugin_device *device,
                            const struct device_properties *properties, uint64_t heap_size,
                            struct services **services);

// Before the first image: the heap is to be checked, and a simulator to follow its blocks by the
// shadow.
void services_watch_heap(struct services *services);

// Images that are prepared from now on get the table, and a heap that is made is checked.
void services_sanitize(struct services *services, const uint64_t *guard_table);

// Prepares a writable copy of an image for `load_image`: allocates what the image is the first to
// need, and writes the addresses into the image's globals. It clears fresh memory through `queue`,
// and waits for that. After STATUS_NO_MEMORY it may be called again. Any thread may call it.
enum status services_prepare_image(struct services *services, struct plugin_queue *queue,
                                   struct elf_image *image);

// Gives a loaded image that holds LLVM's device library the memory that its malloc draws on, and
// leaves any other alone. Call it before the constructors run. It waits for `queue`.
enum status services_finish_image(struct services *services, struct plugin_queue *queue,
                                  struct plugin_image *image);

// Writes to `stdout` what kernels have printed so far. Call it after each wait, and on a fault,
// from any thread. It costs two loads when there is nothing to write.
void services_flush_output(struct services *services);

// A number that grows whenever kernels print.
uint64_t services_output_count(struct services *services);

// Why device code ended the program: a failed assert, `abort`, `exit`, a fatal error directive, or
// a limit of the device library. The kernel then traps, so this arrives as a device fault.
struct device_stop {
  bool is_exit;  // `exit` or Fortran's `stop`: end with `exit_status`
  bool is_quiet; // with status 0 and no message of the program's, there is nothing to report
  int exit_status;
  char text[1024]; // "x.c:7: main: assertion `i < n' failed in team 1, thread 3"; no newline
  struct stop_record record;
};

// False if device code gave no reason. Any thread may call it.
bool services_find_stop(struct services *services, struct device_stop *stop);

#endif

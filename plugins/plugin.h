// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The function table in front of each vendor's driver. Plugins hold mechanisms; policy (what to
// pool, when to wait, which grid) is libomptarget's.
//
// Any thread may call any function, but one thread at a time uses a queue. Work on a queue runs in
// order, and each item sees the writes of those before it. Nothing waits unless its name says so.
#ifndef OMPWAVE_PLUGIN_H
#define OMPWAVE_PLUGIN_H

#include "ompwave/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each plugin defines these for itself.
struct plugin_device;
struct plugin_image;
struct plugin_kernel;
struct plugin_queue;
struct plugin_event;

struct device_properties {
  char name[64];   // for people
  char target[64]; // "gfx90a:sramecc+:xnack-", "sm_90"
  uint32_t compute_units;
  uint32_t wave_size;
  uint32_t max_threads_per_team;
  uint32_t max_threads_per_unit; // resident at once on one compute unit
  uint32_t max_teams;            // in one launch
  uint32_t lds_per_team;
  uint64_t memory_size;
  uint64_t clock_frequency;       // of the clock that kernels read, in Hz
  bool reaches_host_memory;       // kernels can use any host address (XNACK)
  bool limits_host_atomics;       // and not every atomic operation works there
  bool is_apu;                    // host and device have the same physical memory
  const char *host_memory_advice; // why kernels cannot use host addresses, and what to do
};

// An ELF image as the program holds it, or a patched copy.
struct image_bytes {
  const void *start;
  size_t size;
};

enum memory_kind {
  MEMORY_DEVICE,
  // Pinned host memory at one address for host and device. Each side sees the other's writes only
  // across the start or end of queued work, and a kernel's atomics on it work as on device memory.
  MEMORY_PINNED,
  // Pinned host memory that both sides can use while a kernel runs, with system-scope fences.
  MEMORY_COHERENT,
  // omp's "shared" memory, at one address for the host and all devices. It may lie on either side,
  // and a kernel's atomics on it work.
  MEMORY_MANAGED,
};

struct kernel_resources {
  uint32_t vector_registers;
  uint32_t scalar_registers;
  uint32_t lds_bytes;
  uint32_t scratch_bytes;
  uint32_t max_threads; // in a team
  uint32_t wave_size;
  bool dynamic_stack;
  bool may_call_out;    // to a function of another image
  bool thread_per_wave; // see WAITING_FUNCTION_SYMBOL
};

struct launch {
  struct plugin_kernel *kernel;
  uint32_t teams[3];
  uint32_t threads[3];
  uint32_t dynamic_lds;
  uint32_t argument_count;
  const uint64_t *arguments; // copied before `launch` returns
};

// When a copy or a kernel ran, in nanoseconds of CLOCK_MONOTONIC, from the device's timestamps.
// Passing one to a queue operation asks for it; it is filled in when the queue has been waited for.
struct work_times {
  uint64_t start;
  uint64_t end;
};

typedef void kernel_visitor(void *context, const char *name,
                            const struct kernel_resources *resources);

enum { MAX_FAULT_SUSPECTS = 8 };

struct device_fault {
  const char *cause;                  // in the driver's terms: "memory access fault", "trap"
  const struct plugin_kernel *kernel; // null if the driver does not let us tell
  // The kernels that were in flight. If there is one, it is `kernel` too.
  const struct plugin_kernel *suspects[MAX_FAULT_SUSPECTS];
  size_t suspect_count;
  bool has_address;
  uint64_t address; // of the 4 KiB page: the hardware tells no more
};

// Reports the fault and ends the program. It may be called on any thread.
typedef void fault_handler(void *context, const struct device_fault *fault);

typedef void finding_listener(const char *kind, uint64_t address);

struct device_options {
  uint64_t stack_size; // bytes for each thread of a kernel with a dynamic stack; 0 for the default
  fault_handler *on_fault;
  void *context;
};

// The handles that `interop` gives to libraries. The numbers and names are those of the OpenMP
// specification's additional definitions.
struct native_handles {
  int runtime_id;
  const char *runtime_name;
  void *platform, *device, *context, *queue;
};

struct plugin {
  const char *name;     // "amdgpu", "cuda"
  uint16_t elf_machine; // of the images that it runs
  int vendor_id;        // see native_handles
  const char *vendor_name;
  bool driver_has_malloc;      // for device code
  const char *suspects_advice; // how to tell which of a fault's suspects it was; may be null

  // Optional. How to run code for `image_target` on a machine with no device, as a command to the
  // user. `image_target` is null if the program has no image for this plugin.
  void (*advise_stand_in)(const char *image_target, char *advice, size_t size);

  // Optional. Before `discover`, tells of an image that the program holds, for a driver that must
  // be set up for it. `stack_size` is as in device_options.
  void (*expect_image)(struct image_bytes image, uint64_t stack_size);
  // Optional, and only after `discover`. Both do nothing unless the device is a simulator that
  // checks the program: see findings.h and bounds.h in simulator/checks.
  void (*listen_to_checks)(finding_listener *listener);
  void (*watch_shadow)(uint64_t start, uint64_t bytes, uint64_t shadow);

  // Opens the driver and lists its devices without starting any. A failure says why there are none.
  enum status (*discover)(int *device_count);
  const struct device_properties *(*properties)(int index);
  enum status (*open_device)(int index, const struct device_options *options,
                             struct plugin_device **device);
  void (*close_device)(struct plugin_device *device);

  // These three read only the image, and work without a driver. `image_target` gives a name like
  // device_properties.target, or refuses a damaged or too new image. `image_fit` is 0 if code for
  // `image_target` cannot run on `device_target`, and greater for a better match.
  enum status (*image_target)(struct image_bytes image, char *target, size_t size);
  int (*image_fit)(const char *image_target, const char *device_target);
  enum status (*list_kernels)(struct image_bytes image, kernel_visitor *visit, void *context);

  // Optional. Before a load, patches the image so that its kernels may call other images'
  // functions, at a cost in occupancy to those that call through pointers.
  enum status (*allow_calls_out)(void *bytes, size_t size);

  // `bytes` must last until `unload_image`. The caller has written PLUGIN_ACCESSIBLE globals into
  // them beforehand. Constructors and destructors are queued work, which the caller waits for.
  enum status (*load_image)(struct plugin_device *device, struct image_bytes bytes,
                            struct plugin_image **image);
  enum status (*run_constructors)(struct plugin_image *image, struct plugin_queue *queue);
  enum status (*run_destructors)(struct plugin_image *image, struct plugin_queue *queue);
  bool (*has_destructors)(struct plugin_image *image);
  void (*unload_image)(struct plugin_image *image);
  enum status (*find_global)(struct plugin_image *image, const char *name, void **address,
                             size_t *size);
  // The kernel belongs to the image.
  enum status (*find_kernel)(struct plugin_image *image, const char *name,
                             struct plugin_kernel **kernel, struct kernel_resources *resources);
  // How many teams of this size one compute unit holds at once. It may ask the driver.
  uint32_t (*resident_teams)(struct plugin_kernel *kernel, uint32_t threads, uint32_t dynamic_lds);

  enum status (*allocate)(struct plugin_device *device, enum memory_kind kind, size_t size,
                          void **address);
  enum status (*release)(struct plugin_device *device, enum memory_kind kind, void *address);
  // Optional. Tells the driver which part of an allocation kernels may now use, or no longer use.
  void (*mark_in_use)(void *address, size_t size, bool in_use);
  // Pins memory that the program owns; `alias` is the address to hand to the copies below.
  enum status (*pin)(struct plugin_device *device, void *address, size_t size, void **alias);
  enum status (*unpin)(struct plugin_device *device, void *address);
  // The address to hand to the copies below if anyone has pinned this whole range, else null.
  void *(*pinned_alias)(struct plugin_device *device, const void *address, size_t size);

  enum status (*create_queue)(struct plugin_device *device, struct plugin_queue **queue);
  void (*destroy_queue)(struct plugin_queue *queue);
  enum status (*wait_queue)(struct plugin_queue *queue);
  enum status (*native_handles)(struct plugin_queue *queue, struct native_handles *handles);
  // Optional. The library has done with those handles, and the queue has been waited for.
  void (*take_back_handles)(struct plugin_queue *queue);

  // The host side of a copy is pinned, and stays untouched until the copy has run. `times` may be
  // null.
  enum status (*copy_to_device)(struct plugin_queue *queue, void *to, const void *from, size_t size,
                                struct work_times *times);
  enum status (*copy_to_host)(struct plugin_queue *queue, void *to, const void *from, size_t size,
                              struct work_times *times);
  // From the queue's device to `target`, which may be the same, if `can_reach` it.
  enum status (*copy_between)(struct plugin_queue *queue, struct plugin_device *target, void *to,
                              const void *from, size_t size, struct work_times *times);
  bool (*can_reach)(struct plugin_device *device, struct plugin_device *target);
  enum status (*fill)(struct plugin_queue *queue, void *to, uint8_t value, size_t size);
  enum status (*launch)(struct plugin_queue *queue, const struct launch *launch,
                        struct work_times *times);

  // An event stands for the work that was on a queue when the event was last recorded there.
  enum status (*create_event)(struct plugin_device *device, struct plugin_event **event);
  void (*destroy_event)(struct plugin_event *event);
  enum status (*record_event)(struct plugin_queue *queue, struct plugin_event *event);
  enum status (*follow_event)(struct plugin_queue *queue, struct plugin_event *event);
  enum status (*wait_event)(struct plugin_event *event);
};

#endif

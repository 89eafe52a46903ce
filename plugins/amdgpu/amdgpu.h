// The AMD plugin's devices and kernels, and the functions of its table, which plugin.h describes.
#ifndef OMPWAVE_AMDGPU_H
#define OMPWAVE_AMDGPU_H

#include "agents.h"
#include "code_object.h"
#include "hardware_queue.h"

struct plugin_device {
  const struct gpu *gpu;
  struct device_options options;
  struct hardware_queues hardware;
};

struct plugin_kernel {
  const struct kernel_metadata *metadata;
  const struct plugin_device *device;
  uint64_t descriptor; // its address on the device
};

// device.c
enum status amdgpu_discover(int *device_count);
const struct device_properties *amdgpu_properties(int index);
enum status amdgpu_open_device(int index, const struct device_options *options,
                               struct plugin_device **device);
void amdgpu_close_device(struct plugin_device *device);

// image.c
enum status amdgpu_load_image(struct plugin_device *device, struct image_bytes bytes,
                              struct plugin_image **image);
enum status amdgpu_run_constructors(struct plugin_image *image, struct plugin_queue *queue);
enum status amdgpu_run_destructors(struct plugin_image *image, struct plugin_queue *queue);
void amdgpu_unload_image(struct plugin_image *image);
enum status amdgpu_find_global(struct plugin_image *image, const char *name, void **address,
                               size_t *size);
enum status amdgpu_find_kernel(struct plugin_image *image, const char *name,
                               struct plugin_kernel **kernel, struct kernel_resources *resources);

// memory.c
enum status amdgpu_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                            void **address);
enum status amdgpu_release(struct plugin_device *device, enum memory_kind kind, void *address);
void amdgpu_mark_in_use(void *address, size_t size, bool in_use);
enum status amdgpu_pin(struct plugin_device *device, void *address, size_t size, void **alias);
enum status amdgpu_unpin(struct plugin_device *device, void *address);
void *amdgpu_pinned_alias(struct plugin_device *device, const void *address, size_t size);
bool amdgpu_can_reach(struct plugin_device *device, struct plugin_device *target);
// From one of the host's pools, for every GPU.
enum status allocate_host_memory(hsa_amd_memory_pool_t pool, size_t size, void **address);
// Lets the other GPUs use the allocation of `owner`'s that holds `address`.
enum status share_with_peers(const struct gpu *owner, const void *address);

// queue.c
enum status amdgpu_create_queue(struct plugin_device *device, struct plugin_queue **queue);
void amdgpu_destroy_queue(struct plugin_queue *queue);
enum status amdgpu_wait_queue(struct plugin_queue *queue);
enum status amdgpu_poll_queue(struct plugin_queue *queue, bool *idle);
void amdgpu_native_handles(struct plugin_queue *queue, struct native_handles *handles);
enum status amdgpu_create_event(struct plugin_device *device, struct plugin_event **event);
void amdgpu_destroy_event(struct plugin_event *event);
enum status amdgpu_record_event(struct plugin_queue *queue, struct plugin_event *event);
enum status amdgpu_follow_event(struct plugin_queue *queue, struct plugin_event *event);
enum status amdgpu_wait_event(struct plugin_event *event);

// copy.c
enum status amdgpu_copy_to_device(struct plugin_queue *queue, void *to, const void *from,
                                  size_t size, struct work_times *times);
enum status amdgpu_copy_to_host(struct plugin_queue *queue, void *to, const void *from, size_t size,
                                struct work_times *times);
enum status amdgpu_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                                const void *from, size_t size, struct work_times *times);
enum status amdgpu_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size);

// dispatch.c
enum status check_stack_size(const struct plugin_device *device);
uint32_t amdgpu_resident_teams(struct plugin_kernel *kernel, uint32_t threads,
                               uint32_t dynamic_lds);
enum status amdgpu_launch(struct plugin_queue *queue, const struct launch *launch,
                          struct work_times *times);

#endif

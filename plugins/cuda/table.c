// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The NVIDIA plugin's function table.
#include "table.h"

#include "cubin.h"
#include "device.h"
#include "image.h"
#include "launch.h"
#include "memory.h"
#include "queue.h"

const struct plugin cuda_plugin = {
    .name = "cuda",
    .elf_machine = EM_CUDA,
    .vendor_id = 11,
    .vendor_name = "nvidia",
    .driver_has_malloc = true,
    .suspects_advice = "CUDA_LAUNCH_BLOCKING=1 tells which",
    .discover = cuda_discover,
    .properties = cuda_properties,
    .open_device = cuda_open_device,
    .close_device = cuda_close_device,
    .image_target = cuda_image_target,
    .image_fit = cuda_image_fit,
    .list_kernels = cuda_list_kernels,
    .load_image = cuda_load_image,
    .run_constructors = cuda_run_constructors,
    .run_destructors = cuda_run_destructors,
    .has_destructors = cuda_has_destructors,
    .unload_image = cuda_unload_image,
    .find_global = cuda_find_global,
    .find_kernel = cuda_find_kernel,
    .resident_teams = cuda_resident_teams,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
    .pinned_alias = cuda_pinned_alias,
    .create_queue = cuda_create_queue,
    .destroy_queue = cuda_destroy_queue,
    .wait_queue = cuda_wait_queue,
    .native_handles = cuda_native_handles,
    .copy_to_device = cuda_copy,
    .copy_to_host = cuda_copy,
    .copy_between = cuda_copy_between,
    .can_reach = cuda_can_reach,
    .fill = cuda_fill,
    .launch = cuda_launch,
    .create_event = cuda_create_event,
    .destroy_event = cuda_destroy_event,
    .record_event = cuda_record_event,
    .follow_event = cuda_follow_event,
    .wait_event = cuda_wait_event,
};

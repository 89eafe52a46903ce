// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The AMD plugin's function table.
#include "table.h"

#include "copy.h"
#include "device.h"
#include "dispatch.h"
#include "image.h"
#include "memory.h"
#include "queue.h"
#include "register_budget.h"
#include "rocr.h"
#include "scratch.h"
#include "target_id.h"

#include <stdio.h>
#include <string.h>

static void advise_simulator(const char *image_target, char *advice, size_t size) {
  const char *target = image_target ? image_target : "gfx90a";
  snprintf(advice, size, "set OMPWAVE_SIM=%.*s to use the simulator", (int)strcspn(target, ":"),
           target);
}

const struct plugin amdgpu_plugin = {
    .name = "amdgpu",
    .elf_machine = EM_AMDGPU,
    .vendor_id = 1,
    .vendor_name = "amd",
    .advise_stand_in = advise_simulator,
    .expect_image = amdgpu_expect_image,
    .discover = amdgpu_discover,
    .listen_to_checks = simulator_listen_to_checks,
    .watch_shadow = simulator_watch_heap,
    .properties = amdgpu_properties,
    .open_device = amdgpu_open_device,
    .close_device = amdgpu_close_device,
    .image_target = amdgpu_image_target,
    .image_fit = amdgpu_image_fit,
    .list_kernels = amdgpu_list_kernels,
    .allow_calls_out = amdgpu_allow_calls_out,
    .load_image = amdgpu_load_image,
    .run_constructors = amdgpu_run_constructors,
    .run_destructors = amdgpu_run_destructors,
    .has_destructors = amdgpu_has_destructors,
    .unload_image = amdgpu_unload_image,
    .find_global = amdgpu_find_global,
    .find_kernel = amdgpu_find_kernel,
    .resident_teams = amdgpu_resident_teams,
    .allocate = amdgpu_allocate,
    .release = amdgpu_release,
    .mark_in_use = amdgpu_mark_in_use,
    .pin = amdgpu_pin,
    .unpin = amdgpu_unpin,
    .pinned_alias = amdgpu_pinned_alias,
    .create_queue = amdgpu_create_queue,
    .destroy_queue = amdgpu_destroy_queue,
    .wait_queue = amdgpu_wait_queue,
    .native_handles = amdgpu_native_handles,
    .take_back_handles = amdgpu_take_back_handles,
    .copy_to_device = amdgpu_copy_to_device,
    .copy_to_host = amdgpu_copy_to_host,
    .copy_between = amdgpu_copy_between,
    .can_reach = amdgpu_can_reach,
    .fill = amdgpu_fill,
    .launch = amdgpu_launch,
    .create_event = amdgpu_create_event,
    .destroy_event = amdgpu_destroy_event,
    .record_event = amdgpu_record_event,
    .follow_event = amdgpu_follow_event,
    .wait_event = amdgpu_wait_event,
};

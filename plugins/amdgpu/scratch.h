// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps launches from paying for scratch. When all the waves that a GPU can hold would need more
// than 140 MiB, ROCr gives a queue its scratch for one dispatch only, and each costs two
// interrupts. It can be told to let queues keep theirs, but only before it starts, and it then
// fails where it would have run fewer waves. So it is told only if the program's kernels need it,
// and all of them fit.
#ifndef OMPWAVE_SCRATCH_H
#define OMPWAVE_SCRATCH_H

#include "plugin.h"

// The bytes for each thread that a launch asks for. `stack_size` is as in device_options.
uint64_t scratch_for(const struct kernel_resources *resources, uint64_t stack_size);

// In the table.
void amdgpu_expect_image(struct image_bytes image, uint64_t stack_size);

// Whether the expected images would gain from kept scratch. It is then kept, if ROCr can be told.
bool scratch_should_be_kept(void);
enum scratch_keeping { SCRATCH_NOT_KEPT, SCRATCH_KEPT_BY_DEFAULT, SCRATCH_KEPT_BY_USER };
void note_scratch_keeping(enum scratch_keeping how);
// That was judged by the usual size of each chip. Whether it holds for this device:
bool kept_scratch_fits(const struct device_properties *device);
bool scratch_is_kept(void);
// Whether what is kept, for this kernel or an expected one, is so large that only one hardware
// queue of the device can have any.
bool scratch_fits_one_queue_only(const struct device_properties *device, uint64_t bytes_per_thread);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The argument through which a kernel finds the buffer for a reduction across teams.
#ifndef OMPWAVE_LAUNCH_ENVIRONMENT_H
#define OMPWAVE_LAUNCH_ENVIRONMENT_H

#include "device/queue.h"
#include "images/kernel.h"
#include "support/clang_abi.h"

// The argument's value for this launch, which is to be the queue's next.
enum status find_launch_environment(struct queue *queue, const struct kernel *kernel,
                                    const struct kernel_arguments *arguments,
                                    const struct launch *launch, uint64_t *argument);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Chooses how many teams a launch has, and how many lanes each.
#ifndef OMPWAVE_GRID_H
#define OMPWAVE_GRID_H

#include "images/kernel.h"

// Fills in the kernel, the grid and the dynamic LDS of `launch`.
enum status choose_grid(struct kernel *kernel, const struct kernel_arguments *arguments,
                        struct launch *launch);

// The kernel itself, or its form with small teams.
struct kernel *choose_kernel(struct kernel *kernel, const struct kernel_arguments *arguments);

#endif

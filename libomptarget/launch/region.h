// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs a target region on a device: maps, launches, waits once, and unmaps.
#ifndef OMPWAVE_REGION_H
#define OMPWAVE_REGION_H

#include "images/kernel.h"
#include "mapping/construct.h"

// A region whose kernel has been queued but not waited for, with those before it on its queue. A
// target task keeps one between the regions of its chain.
struct region;

// Takes over the kernel, and `unfinished`, which may be null. Ends the program if anything fails.
// Returns null, or if that is allowed and safe, the region unfinished.
struct region *region_run(struct kernel *kernel, const struct call_site *site,
                          const struct kernel_arguments *arguments, struct region *unfinished,
                          bool may_leave_unfinished);

// Waits for the regions, and unmaps. Accepts null.
void region_finish(struct region *unfinished);

#endif

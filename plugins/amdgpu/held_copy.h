// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ROCr has one ring for all copies in one direction, and a copy waits for its dependency there. One
// that followed a kernel into the ring would hold up every other until that kernel ends. So the
// host holds it back until then, together with the copies behind it. The thread that waits for the
// queue releases them, or ROCr's own if other work depends on them.
#ifndef OMPWAVE_HELD_COPY_H
#define OMPWAVE_HELD_COPY_H

#include "work.h"

// Has `work->copy` made once the first work that the plan awaits is done.
enum status submit_copy(struct work *work);

// These two take the first copy of a chain, and do nothing for work that is not held.
void release_copy_now(struct work *work); // it waits for the kernel
void release_copy_later(struct work *work);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ROCr has one ring for all copies in one direction, and a copy waits for its dependency there. One
// that followed a kernel into the ring would hold up every other until that kernel ends. So the
// host holds it back until then, together with the copies behind it. ROCr's own thread releases
// them, or the thread that waits for the queue.
#ifndef OMPWAVE_HELD_COPY_H
#define OMPWAVE_HELD_COPY_H

#include "work.h"

// Has `work->copy` made once the first work that the plan awaits is done.
enum status submit_copy(struct work *work);
// If the work is a copy that is held, waits until it can be released, and does that. The caller's
// thread is awake anyway, and ROCr's would need an interrupt.
void hasten_copy(struct work *work);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start of the runtime.
#ifndef OMPWAVE_LIFETIME_H
#define OMPWAVE_LIFETIME_H

// Tells the layers below what to do at exit and at a fault. Loading libomptarget calls it, but a
// library that does not name libomptarget as a dependency may run its constructors before that.
void start_runtime(void);

#endif

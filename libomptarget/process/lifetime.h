// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start and the end of the runtime.
#ifndef OMPWAVE_LIFETIME_H
#define OMPWAVE_LIFETIME_H

// Tells the layers below what to do at exit and at a fault. Loading libomptarget calls it, but a
// library that does not name libomptarget as a dependency may run its constructors before that.
void start_runtime(void);

// Waits for target tasks, and runs the library's device destructors; for null, every library's.
struct library;
void finish_at_exit(const struct library *library);

#endif

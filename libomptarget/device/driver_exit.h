// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the drivers alive through the program's exit handlers.
//
// A driver opens at first use, so its exit handlers are newer than those of the program's static
// objects, and would shut it down before their destructors had unmapped or copied back their data.
// The runtime therefore wraps __cxa_atexit, and at exit postpones what a driver has registered.
// That needs libomptarget before libc in the look-up order, as it is when the executable links it.
#ifndef OMPWAVE_DRIVER_EXIT_H
#define OMPWAVE_DRIVER_EXIT_H

#include <stdbool.h>

// Whether the wrapper is in effect.
bool drivers_are_held(void);

// The exit handlers that this thread registers between the two calls are a driver's.
void enter_driver(void);
void leave_driver(void);

// Runs the postponed ones, in the order in which they came due.
void end_drivers(void);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whether the process is exiting, or is the child of a fork. What the runtime does at exit is
// handed down from process/lifetime.c.
#ifndef OMPWAVE_PROCESS_STATE_H
#define OMPWAVE_PROCESS_STATE_H

#include <stdbool.h>

// `action` runs once, when the first of the handlers below comes due, and never in a forked child.
// There is none yet if a library's constructor exits before anything has used a device.
void set_exit_action(void (*action)(void));

// Adds an exit handler. Call it after a driver has started, so that it runs before the driver's.
void watch_for_exit(void);
// On the main thread, makes its exit known before any exit handler runs.
void watch_main_thread(void);
void note_exit(void);
bool process_is_exiting(void);
// What exit was given, once one of the handlers has run.
int exit_status(void);

bool is_main_thread(void);
// Calls `function` when this thread ends or calls exit, before the destructors of its keys.
void at_thread_end(void (*function)(void *));

// Call once a driver is open: its threads and handles do not survive a fork.
void watch_for_fork(void);
bool process_is_forked(void);

#endif

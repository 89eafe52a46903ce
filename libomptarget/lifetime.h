// The end of the process, and its forks.
//
// Nothing is torn down at exit: exit handlers and other threads may still use the devices, and the
// system takes everything back anyway.
#ifndef OMPWAVE_LIFETIME_H
#define OMPWAVE_LIFETIME_H

#include <stdbool.h>

// Adds an exit handler that lets target tasks finish and runs the device's destructors. Call it
// after a driver has started, so that it runs before the driver's own.
void watch_for_exit(void);
bool process_is_exiting(void);

// Call once a driver is open: its threads and handles do not survive a fork.
void watch_for_fork(void);
bool process_is_forked(void);

#endif

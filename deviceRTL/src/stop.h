// How the library ends a kernel that cannot go on. The host prints the reason with the team and
// thread. Any lanes may call these.
#ifndef OMPWAVE_STOP_H
#define OMPWAVE_STOP_H

#include "target_impl.h"

// The host's line reads "MESSAGE in team 1, thread 2".
DEVICE _Noreturn void __ompwave_stop(const char *message);

// The host's line reads "the device heap has no room for SIZE bytes of PURPOSE ...".
DEVICE _Noreturn void __ompwave_stop_heap_full(size_t size, const char *purpose);

#endif

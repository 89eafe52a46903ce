// How the library ends a kernel that cannot go on.
#ifndef OMPWAVE_STOP_H
#define OMPWAVE_STOP_H

#include "target_impl.h"

// Has the host print "ompwave: MESSAGE" with the team and thread, and traps. Any lanes may call it.
DEVICE _Noreturn void __ompwave_stop(const char *message);

#endif

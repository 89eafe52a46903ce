// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hands a fatal error to a debugger.
#ifndef OMPWAVE_DEBUGGER_H
#define OMPWAVE_DEBUGGER_H

#include <pthread.h>
#include <stdbool.h>

// Whether the process was being traced when this was first asked.
bool started_under_debugger(void);

// If the process is being traced now, sends `thread` a SIGABRT that does no harm, and returns when
// the tracer lets it go on. Call it between begin_fatal_report and end_program.
void stop_in_debugger(pthread_t thread);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where the runtime's messages are printed, and how it ends a program.
#ifndef OMPWAVE_REPORT_H
#define OMPWAVE_REPORT_H

#include <stdbool.h>

// Prints "ompwave: " and the text as one line on standard error.
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints this thread's failure message, after the file and line in `location` if it has them.
// `location` is a construct's string from clang, or null.
void report_failure(const char *location);
_Noreturn void exit_with_failure(const char *location);

// A copy of this thread's failure message on the heap, for a failure that is to be given again.
char *keep_failure_message(void);

// True the first time that it is asked about this thread's failure message.
bool failure_is_new(void);

// Call before a fatal report. One thread gets through, and the process has ended 10 seconds later,
// whatever locks the others hold.
void begin_fatal_report(void);

// end_program first calls this with its exit status, and takes the one that it returns.
void set_last_word(int (*last_word)(int exit_status));

// Flushes the program's output and ends it without running exit handlers, which could wait for a
// lost device.
_Noreturn void end_program(int exit_status);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Prints what OMPWAVE_CHECK finds, once for each place, and makes the program fail for it.
#ifndef OMPWAVE_FINDINGS_H
#define OMPWAVE_FINDINGS_H

#include <stdbool.h>
#include <stddef.h>

// Guards everything in this folder. It comes before a mapping table's lock.
void checks_lock(void);
void checks_unlock(void);

// Both end the program if there is no memory, since a check that skipped something would mislead.
void *checks_require(void *block);
void *checks_allocate(size_t size);

// A copy of the text that lasts as long as the process. Equal texts get the same address.
const char *keep_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A mistake of one kind, with one variable at one place, however often it happens.
struct finding;
struct finding *finding_for(const char *kind, const char *place, const char *name);

// Prints the lines, unless the finding has been printed. It allocates nothing and takes no lock.
void finding_report(struct finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// For one that the simulator has printed.
void findings_count_in_kernel(void);
void findings_advise_debug_information(void);

// Has `conclude` called once, with the lock, to report what only the whole run can show. The run is
// not whole if a fatal error or a signal has cut it short.
void findings_start(void (*conclude)(bool is_whole_run));
// At the end of the runtime.
void findings_end(void);

#endif

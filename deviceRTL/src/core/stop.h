// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the library ends a kernel that cannot go on. The host prints the reason with the team and
// thread. Any lanes may call these.
#ifndef OMPWAVE_STOP_H
#define OMPWAVE_STOP_H

#include "ompwave/sanitizer_abi.h"
#include "target_common.h"

// The host's line reads "MESSAGE in team 1, thread 2".
DEVICE _Noreturn void __ompwave_stop(const char *message);

// The host's line reads "the device heap has no room for SIZE bytes of PURPOSE ...".
DEVICE _Noreturn void __ompwave_stop_heap_full(size_t size, const char *purpose);

// As assert and exit.
DEVICE _Noreturn void __ompwave_stop_assertion(const char *expression, const char *file,
                                               unsigned line, const char *function);
DEVICE _Noreturn void __ompwave_stop_with_status(int status);
// As Fortran's stop. The host's line reads as for __ompwave_stop.
DEVICE _Noreturn void __ompwave_stop_with_text(int status, const char *message);

// As AddressSanitizer.
DEVICE _Noreturn void __ompwave_stop_bad_access(struct bad_access access, const char *file,
                                                unsigned line, const char *function);

// An invariant of the library. The sanitizer builds check it.
#ifdef OMPWAVE_ASSERTIONS
#define ASSERT(condition)                                                                          \
  ((condition) ? (void)0 : __ompwave_stop_assertion(#condition, __FILE_NAME__, __LINE__, __func__))
#else
#define ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif

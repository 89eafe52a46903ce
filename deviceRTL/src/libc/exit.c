// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ways in which a program ends a kernel: assert, abort and exit.
#include "core/services.h"
#include "core/stop.h"

LIBC _Noreturn void __assert_fail(const char *expression, const char *file, unsigned line,
                                  const char *function) {
  __ompwave_stop_assertion(expression, file, line, function);
}

LIBC _Noreturn void abort(void) { __ompwave_stop("abort was called"); }

LIBC _Noreturn void __chk_fail(void) { __ompwave_stop("_FORTIFY_SOURCE found a buffer overflow"); }

LIBC _Noreturn void exit(int status) { __ompwave_stop_with_status(status); }

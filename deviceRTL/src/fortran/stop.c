// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// stop and error stop, which end the program with the text and status that they have on the host.
#include "fortran/descriptor.h"
#include "fortran/number_text.h"

enum { LONGEST_TEXT = 256 };

static NOINLINE _Noreturn void stop_with(int status, bool is_error, const char *label,
                                         const char *text, size_t size) {
  char message[LONGEST_TEXT + 32], *end = message;
  for (const char *each = is_error ? "Fortran ERROR STOP" : "Fortran STOP"; *each;)
    *end++ = *each++;
  while (*label)
    *end++ = *label++;
  size = MIN(size, (size_t)LONGEST_TEXT);
  __ompwave_copy_element(end, text, size);
  end[size] = 0;
  __ompwave_stop_with_text(status, message);
}

EXTERN _Noreturn void _FortranAStopStatement(int code, bool is_error, bool is_quiet) {
  if (is_quiet)
    __ompwave_stop_with_status(code);
  char digits[LONGEST_NUMBER];
  size_t size = __ompwave_write_integer(digits, code) - digits;
  stop_with(code, is_error, code ? ": code " : "", digits, code ? size : 0);
}

EXTERN _Noreturn void _FortranAStopStatementText(const char *text, size_t size, bool is_error,
                                                 bool is_quiet) {
  if (is_quiet)
    __ompwave_stop_with_status(is_error);
  stop_with(is_error, is_error, ": ", text, size);
}

// For the checks that flang compiles into the program.
EXTERN _Noreturn void _FortranAReportFatalUserError(const char *message, SOURCE_LINE) {
  __ompwave_stop(message);
}

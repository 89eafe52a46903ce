// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs `flush (output_unit, iostat=...)`. A program exports these functions because they are named
// here.
#include "support/fortran_output.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

#define IF_PRESENT __attribute__((weak, visibility("default")))
IF_PRESENT void *_FortranAioBeginFlush(int unit, const char *file, int line);
IF_PRESENT void _FortranAioEnableHandlers(void *statement, bool has_iostat, bool has_err,
                                          bool has_end, bool has_eor, bool has_iomsg);
IF_PRESENT int _FortranAioEndIoStatement(void *statement);

static bool has_fortran(void) {
  return _FortranAioBeginFlush && _FortranAioEnableHandlers && _FortranAioEndIoStatement;
}

void flush_fortran_output(void) {
  enum { OUTPUT_UNIT = 6 };
  if (!has_fortran())
    return;
  void *statement = _FortranAioBeginFlush(OUTPUT_UNIT, __FILE_NAME__, __LINE__);
  _FortranAioEnableHandlers(statement, true, false, false, false, false);
  _FortranAioEndIoStatement(statement);
}

static void *flush_in_thread(void *unused) {
  flush_fortran_output();
  return unused;
}

void rescue_fortran_output(void) {
  pthread_t thread;
  if (!has_fortran() || pthread_create(&thread, NULL, flush_in_thread, NULL) != 0)
    return;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
    pthread_detach(thread);
}

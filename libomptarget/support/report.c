// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Prints messages, and ends the program after a fatal one.
#include "support/report.h"

#include "ompwave/status.h"
#include "support/debugger.h"
#include "support/fortran_output.h"
#include "support/source_location.h"

#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void report(const char *format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "ompwave: %s\n", text);
}

void report_failure(const char *location) {
  struct source_location where = construct_location(location);
  if (where.line)
    report("%.*s:%d: %s", where.file_length, where.file, where.line, failure_message());
  else
    report("%s", failure_message());
}

void begin_fatal_report(void) {
  enum { SECONDS = 10 };
  static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER; // never released
  pthread_mutex_lock(&first);
  signal(SIGALRM, SIG_DFL);
  alarm(SECONDS);
}

void exit_with_failure(const char *location) {
  begin_fatal_report();
  fflush(stdout);
  report_failure(location);
  stop_in_debugger(pthread_self());
  end_program(EXIT_FAILURE);
}

char *keep_failure_message(void) {
  char *message = strdup(failure_message());
  if (!message)
    exit_with_failure(NULL);
  return message;
}

static int compare_strings(const void *left, const void *right) { return strcmp(left, right); }

bool failure_is_new(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the tree
  static void *messages;
  pthread_mutex_lock(&lock);
  bool is_new = !tfind(failure_message(), &messages, compare_strings);
  if (is_new)
    tsearch(keep_failure_message(), &messages, compare_strings);
  pthread_mutex_unlock(&lock);
  return is_new;
}

static int (*_Atomic final_call)(int exit_status);

void set_last_word(int (*last_word)(int exit_status)) { final_call = last_word; }

void end_program(int exit_status) {
  if (final_call)
    exit_status = final_call(exit_status);
  rescue_fortran_output();
  // Unlike fflush(NULL), this does not wait for a thread that is reading standard input.
  fcloseall();
  _exit(exit_status);
}

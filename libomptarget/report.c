// Prints messages, and ends the program after a fatal one.
#include "report.h"

#include "ompwave/status.h"
#include "source_location.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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

void exit_with_failure(const char *location) {
  fflush(stdout);
  report_failure(location);
  end_program(EXIT_FAILURE);
}

void end_program(int exit_status) {
  fflush(NULL);
  _exit(exit_status);
}

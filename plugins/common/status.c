// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The thread-local message behind ompwave/status.h.
#include "ompwave/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 1024 };

static _Thread_local char message[MESSAGE_SIZE];

// Both functions format into a buffer of their own, since an argument may be the old message.

enum status fail_with(enum status status, const char *format, ...) {
  char text[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, sizeof text);
  return status;
}

enum status add_context(enum status status, const char *format, ...) {
  char context[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(context, sizeof context, format, arguments);
  va_end(arguments);
  return fail_with(status, "%s: %s", context, message);
}

const char *failure_message(void) { return message; }

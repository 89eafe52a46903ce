// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formatting into memory, for the fortified forms.
#ifndef OMPWAVE_SNPRINTF_H
#define OMPWAVE_SNPRINTF_H

#include "target_common.h"

#include <stdarg.h>

LIBC int vsnprintf(char *to, size_t size, const char *format, va_list list);
LIBC int vasprintf(char **text, const char *format, va_list list);

// The body of a function whose last named parameter is `format`. `call` gets the others as `list`.
#define RETURN_WITH_LIST(call)                                                                     \
  va_list list;                                                                                    \
  va_start(list, format);                                                                          \
  int result = call;                                                                               \
  va_end(list);                                                                                    \
  return result

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The error directive with at(execution).
#include "core/stop.h"
#include "interface.h"
#include "libc/printf.h"
#include "libc/strings.h"

enum { SEVERITY_WARNING = 1 };

struct field {
  int length;
  const char *text;
};

// Of ";file;function;line;column;;", from 0.
static struct field location_field(const struct ident *loc, int index) {
  const char *start = loc->location;
  for (; index >= 0; index--)
    start = strchr(start, ';') + 1;
  return (struct field){(int)(strchr(start, ';') - start), start};
}

EXTERN void __kmpc_error(const struct ident *loc, int32_t severity, const char *message) {
  struct field file = location_field(loc, 0);
  struct field line = location_field(loc, 2);
  fprintf(stderr, "ompwave: %.*s:%.*s: %s: %s\n", file.length, file.text, line.length, line.text,
          severity == SEVERITY_WARNING ? "warning" : "error",
          message ? message : "an error directive was reached");
  if (severity != SEVERITY_WARNING)
    __ompwave_stop("a fatal error directive was reached");
}

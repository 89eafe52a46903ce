// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Splits clang's location strings at their semicolons.
#include "support/source_location.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Takes the field after the semicolon at `*text`, and leaves `*text` at the next one.
static int take_field(const char **text, const char **field) {
  static const char unknown[] = "unknown";
  *field = "";
  if (**text != ';')
    return 0;
  *field = *text + 1;
  size_t length = strcspn(*field, ";");
  *text = *field + length;
  if (length == strlen(unknown) && memcmp(*field, unknown, length) == 0)
    return 0;
  return (int)length;
}

static int take_number(const char **text) {
  const char *digits;
  return take_field(text, &digits) ? (int)strtol(digits, NULL, 10) : 0;
}

struct source_location construct_location(const char *text) {
  struct source_location location;
  text = text ? text : "";
  location.file_length = take_field(&text, &location.file);
  location.name_length = take_field(&text, &location.name);
  location.line = take_number(&text);
  return location;
}

// flang gives the file first, as for a construct, and by its whole path. No name starts so.
struct source_location variable_location(const char *text) {
  struct source_location flangs = construct_location(text);
  if (*flangs.file == '/')
    return flangs;
  return (struct source_location){.name = flangs.file,
                                  .name_length = flangs.file_length,
                                  .file = flangs.name,
                                  .file_length = flangs.name_length,
                                  .line = flangs.line};
}

struct variable_text describe_variable(const char *name, const void *host, size_t size) {
  struct variable_text result;
  struct source_location variable = variable_location(name);
  if (variable.name_length)
    snprintf(result.text, sizeof result.text, "%.*s (%zu bytes at %p)", variable.name_length,
             variable.name, size, host);
  else
    snprintf(result.text, sizeof result.text, "%zu bytes at %p", size, host);
  return result;
}

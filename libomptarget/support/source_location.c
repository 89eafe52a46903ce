// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Splits clang's location strings at their semicolons.
#include "support/source_location.h"

#include <stdbool.h>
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

// __omp_offloading_DEVICE_FILE_FUNCTION_lLINE
static struct source_location place_in_name(const char *name) {
  struct source_location place = {.name = "", .file = ""};
  int start = 0;
  sscanf(name, "__omp_offloading_%*x_%*x_%n", &start);
  const char *line = NULL;
  for (const char *at = name + start; start && (at = strstr(at, "_l")); at++)
    if (at[2] >= '0' && at[2] <= '9')
      line = at;
  if (line) {
    place.name = name + start;
    place.name_length = (int)(line - place.name);
    place.line = (int)strtol(line + 2, NULL, 10);
  }
  return place;
}

struct source_location kernel_location(const char *text, const char *kernel) {
  struct source_location place = construct_location(text);
  return place.line || !kernel ? place : place_in_name(kernel);
}

struct place_text describe_place(const char *text, const char *kernel, const void *return_address) {
  struct place_text result;
  struct source_location at = kernel_location(text, kernel);
  // flang 22 gives this in place of the file's name.
  bool has_file = at.file_length && strncmp(at.file, "FIRModule;", strlen("FIRModule;")) != 0;
  if (at.line && has_file)
    snprintf(result.text, sizeof result.text, "%.*s:%d", at.file_length, at.file, at.line);
  else if (at.line)
    snprintf(result.text, sizeof result.text, "line %d in %.*s", at.line, at.name_length, at.name);
  else
    snprintf(result.text, sizeof result.text, "code address %p", return_address);
  return result;
}

const char *naming_advice(const char *text) {
  return construct_location(text).line ? "" : "; build with -g for names and lines";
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

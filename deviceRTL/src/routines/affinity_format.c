// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that describe a thread by an affinity format. omp.h gives them the prefix ompc_.
#include "core/team.h"
#include "libc/strings.h"
#include "memory/heap.h"
#include "ompwave/printf_conversion.h"
#include "workarounds/spmd_conversion.h"

EXTERN int omp_get_level(void);
EXTERN int omp_get_ancestor_thread_num(int level);

enum { MAX_FORMAT = 255 };
static char default_format[MAX_FORMAT + 1] = "team %t of %T, level %L, thread %n of %N";

// Counts all of the text, and keeps what fits with a NUL.
struct buffer {
  char *bytes;
  size_t size, length;
};

static void append_text(struct buffer *buffer, char character, size_t count) {
  for (; count > 0; count--, buffer->length++)
    if (buffer->length + 1 < buffer->size)
      buffer->bytes[buffer->length] = character;
}

static size_t finish(struct buffer *buffer) {
  if (buffer->size > 0)
    buffer->bytes[buffer->length < buffer->size ? buffer->length : buffer->size - 1] = '\0';
  return buffer->length;
}

static const struct {
  char letter;
  char name[sizeof "{native_thread_id}"];
} long_names[] = {
    {'t', "{team_num}"},         {'T', "{num_teams}"},       {'L', "{nesting_level}"},
    {'n', "{thread_num}"},       {'N', "{num_threads}"},     {'a', "{ancestor_tnum}"},
    {'i', "{native_thread_id}"}, {'A', "{thread_affinity}"},
};

// The letter of the field type at `*format`, which moves past it.
static char parse_type(const char **format) {
  const char *start = *format;
  const char *end = *start == '{' ? strchr(start, '}') : NULL;
  *format = end ? end + 1 : start + (*start != '\0');
#pragma nounroll // else LLVM 20 and 21 misread the table: see passes/support/tables.cpp
  for (size_t i = 0; end && i < sizeof long_names / sizeof *long_names; i++)
    if (strncmp(start, long_names[i].name, *format - start) == 0)
      return long_names[i].letter;
  return *start;
}

enum { UNDEFINED = INT32_MIN };

static int32_t value_of(char letter) {
  switch (letter) {
  case 't':
    return (int32_t)team_id();
  case 'T':
    return (int32_t)team_count();
  case 'L':
    return omp_get_level();
  case 'n':
    return (int32_t)thread_number();
  case 'N':
    return (int32_t)team_size();
  case 'a':
    return omp_get_ancestor_thread_num(omp_get_level() - 1);
  case 'i':
    return (int32_t)thread_slot();
  case 'A':
    return (int32_t)__kmpc_impl_compute_unit();
  default:
    return UNDEFINED; // a device has no host name and no process
  }
}

// Writes backwards from `end`, and returns the start.
static const char *spell(int32_t value, char *end) {
  if (value < 0)
    return value == UNDEFINED ? "undefined" : "-1";
  for (*end = '\0'; value > 0 || *end == '\0'; value /= 10)
    *--end = (char)('0' + value % 10);
  return end;
}

// `format` follows the percent sign of %[[[0].]size]type. Returns what follows the field.
static const char *append_field(struct buffer *buffer, const char *format) {
  bool has_zeros = format[0] == '0' && format[1] == '.';
  format += has_zeros;
  bool is_right_aligned = *format == '.';
  format += is_right_aligned;
  size_t width = (size_t)parse_decimal(&format);
  int32_t value = value_of(parse_type(&format));

  char digits[sizeof "2147483647"];
  const char *text = spell(value, digits + sizeof digits - 1);
  size_t padding = width > strlen(text) ? width - strlen(text) : 0;
  if (is_right_aligned)
    append_text(buffer, has_zeros && value >= 0 ? '0' : ' ', padding);
  for (; *text; text++)
    append_text(buffer, *text, 1);
  if (!is_right_aligned)
    append_text(buffer, ' ', padding);
  return format;
}

EXTERN NOINLINE size_t ompc_capture_affinity(char *bytes, size_t size, const char *format) {
  forbid_spmd_conversion();
  struct buffer buffer = {bytes, bytes ? size : 0, 0};
  for (format = format && *format ? format : default_format; *format;) {
    if (format[0] == '%' && format[1] != '%') {
      format = append_field(&buffer, format + 1);
    } else {
      append_text(&buffer, *format, 1);
      format += *format == '%' ? 2 : 1;
    }
  }
  return finish(&buffer);
}

EXTERN void ompc_display_affinity(const char *format) {
  size_t size = ompc_capture_affinity(NULL, 0, format) + 1;
  char *line = allocate_or_stop(size, "omp_display_affinity's text");
  ompc_capture_affinity(line, size, format);
  printf("%s\n", line);
  global_free(line);
}

EXTERN void ompc_set_affinity_format(const char *format) {
  size_t length = strlen(format);
  if (length > MAX_FORMAT)
    __ompwave_stop("omp_set_affinity_format got a format of more than 255 characters");
  memcpy(default_format, format, length + 1);
}

EXTERN size_t ompc_get_affinity_format(char *bytes, size_t size) {
  struct buffer buffer = {bytes, bytes ? size : 0, 0};
  for (const char *format = default_format; *format; format++)
    append_text(&buffer, *format, 1);
  return finish(&buffer);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formats device printf records with the C library. A kernel can write anything into a record, so
// the library only ever sees conversions that were put together here.
#include "services/output_format.h"

#include "ompwave/printf_conversion.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

struct reader {
  const char *next, *end;
};

struct argument {
  union {
    int as_int;
    long long as_long;
    void *as_pointer;
    double as_double;
    char bytes[8];
  };
  void *string; // an aligned copy
};

static enum status damaged(void) { return fail("its record is damaged"); }

static enum status read_bytes(struct reader *reader, void *value, size_t size) {
  if ((size_t)(reader->end - reader->next) < size)
    return damaged();
  memcpy(value, reader->next, size);
  reader->next += size;
  return STATUS_OK;
}

static enum status read_string(struct reader *reader, size_t character_size, void **string) {
  char is_present = 0;
  TRY(read_bytes(reader, &is_present, 1));
  if (!is_present)
    return STATUS_OK;
  const char *start = reader->next;
  for (wchar_t character = 1; character;) {
    character = 0;
    TRY(read_bytes(reader, &character, character_size));
  }
  *string = malloc(reader->next - start);
  if (!*string)
    return out_of_host_memory();
  memcpy(*string, start, reader->next - start);
  return STATUS_OK;
}

static enum status read_argument(struct reader *reader, enum argument_kind kind,
                                 struct argument *argument) {
  switch (kind) {
  case ARGUMENT_INT:
    return read_bytes(reader, argument->bytes, 4);
  case ARGUMENT_STRING:
    return read_string(reader, sizeof(char), &argument->string);
  case ARGUMENT_WIDE_STRING:
    return read_string(reader, sizeof(wchar_t), &argument->string);
  default:
    return read_bytes(reader, argument->bytes, 8);
  }
}

static enum status read_amount(struct reader *reader, struct amount *amount) {
  return amount->is_argument ? read_bytes(reader, &amount->value, sizeof amount->value) : STATUS_OK;
}

static const char *length_modifier(const struct conversion *conversion) {
  if (conversion->kind == ARGUMENT_LONG)
    return "ll";
  if (is_one_of(conversion->letter, "cs"))
    return conversion->length > 0 ? "l" : "";
  if (conversion->kind == ARGUMENT_INT && conversion->length < 0)
    return conversion->length == -1 ? "h" : "hh";
  return "";
}

static int print_argument(FILE *out, const struct conversion *conversion,
                          const struct argument *argument) {
  char format[sizeof "%" CONVERSION_FLAGS "*.*lld"] = "%";
  char *end = format + 1;
  for (const char *flag = CONVERSION_FLAGS; *flag; flag++)
    if (conversion->flags & CONVERSION_FLAG(*flag))
      *end++ = *flag;
  end = stpcpy(stpcpy(end, "*.*"), length_modifier(conversion));
  *end = conversion->letter;

  int width = conversion->width.value;
  int precision = conversion->precision.value;
  switch (conversion->kind) {
  case ARGUMENT_INT:
    return fprintf(out, format, width, precision, argument->as_int);
  case ARGUMENT_LONG:
    return fprintf(out, format, width, precision, argument->as_long);
  case ARGUMENT_POINTER:
    return fprintf(out, format, width, precision, argument->as_pointer);
  case ARGUMENT_DOUBLE:
    return fprintf(out, format, width, precision, argument->as_double);
  default:
    return fprintf(out, format, width, precision, argument->string);
  }
}

// `*format` is at a percent sign, and moves past the conversion.
static enum status print_conversion(FILE *out, const char **format, struct reader *reader) {
  const char *start = *format;
  struct conversion conversion;
  *format = parse_conversion(start, &conversion);
  if (conversion.kind == ARGUMENT_REFUSED)
    return fail("%s is not supported on a device", conversion.letter == 'n' ? "%n" : "long double");
  TRY(read_amount(reader, &conversion.width));
  TRY(read_amount(reader, &conversion.precision));
  if (exceeds_field_limit(&conversion))
    return fail("a width or precision is above the limit of %d", MAX_PRINTF_FIELD);
  if (conversion.kind == ARGUMENT_NONE) {
    // Like glibc, show an unknown conversion as it was written.
    fwrite(start, 1, conversion.letter == '%' ? 1 : conversion.spelling_length, out);
    return STATUS_OK;
  }
  struct argument argument = {0};
  TRY(read_argument(reader, conversion.kind, &argument));
  enum status status = STATUS_OK;
  if (print_argument(out, &conversion, &argument) < 0)
    status = fail("%%%c: %s", conversion.letter, strerror(errno));
  free(argument.string);
  return status;
}

static enum status print_record(FILE *out, const char *record, size_t size) {
  const char *format_end = size ? memchr(record, '\0', size) : NULL;
  if (!format_end)
    return damaged();
  struct reader reader = {format_end + 1, record + size};
  for (const char *format = record; *format;) {
    size_t plain = strcspn(format, "%");
    fwrite(format, 1, plain, out);
    format += plain;
    if (*format)
      TRY(print_conversion(out, &format, &reader));
  }
  return STATUS_OK;
}

enum status format_record(const void *record, size_t size, char **text, size_t *length) {
  FILE *out = open_memstream(text, length);
  if (!out)
    return out_of_host_memory();
  enum status status = print_record(out, record, size);
  if (fclose(out) != 0 && status == STATUS_OK)
    status = out_of_host_memory();
  if (status != STATUS_OK)
    free(*text);
  return status;
}

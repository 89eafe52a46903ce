// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf and its relatives. The device sends the format and the arguments, and the host formats.
#include "libc/printf.h"

#include "libc/format_arguments.h"
#include "libc/output.h"
#include "libc/printf_length.h"
#include "libc/strings.h"

enum { EOF = -1 };

static NOINLINE void put_value(struct record *record, argument value, uint32_t size) {
  for (; size > 0; size--, value >>= 8)
    put_byte(record, (unsigned char)value);
}

// With a precision, the characters need not end in a NUL.
static NOINLINE void put_characters(struct record *record, const void *string, bool is_wide,
                                    int precision) {
  uint32_t character = 1;
  for (size_t i = 0; character; i++) {
    character = 0;
    if (precision < 0 || i < (size_t)precision)
      character = is_wide ? ((const uint32_t *)string)[i] : ((const unsigned char *)string)[i];
    for (int shift = 0; shift < (is_wide ? 32 : 8); shift += 8)
      put_byte(record, (unsigned char)(character >> shift));
  }
}

static void put_arguments(struct record *record, const struct conversion *conversion,
                          argument value) {
  if (conversion->width.is_argument)
    put_value(record, (uint32_t)conversion->width.value, sizeof(int));
  if (conversion->precision.is_argument)
    put_value(record, (uint32_t)conversion->precision.value, sizeof(int));
  if (is_string(conversion->kind)) {
    put_value(record, value != 0, 1);
    if (value)
      put_characters(record, (const void *)(uintptr_t)value,
                     conversion->kind == ARGUMENT_WIDE_STRING, conversion->precision.value);
  } else if (conversion->kind != ARGUMENT_NONE) {
    put_value(record, value, size_of_argument(conversion->kind));
  }
}

// Returns the record's last ticket.
static NOINLINE uint64_t send_record(enum output_stream stream, const char *format,
                                     struct arguments *all) {
  struct arguments arguments;
  copy_arguments(&arguments, all);
  struct record record;
  begin_record(&record, stream);
  put_characters(&record, format, false, -1);
  struct conversion conversion;
  for (const char *rest = format; (rest = next_conversion(rest, &conversion));)
    put_arguments(&record, &conversion, take_arguments(format, &arguments, &conversion));
  va_end(arguments.list);
  return end_record(&record);
}

// A pass of its own, and pure, so that a program that ignores printf's result loses all of this.
static NOINLINE __attribute__((pure)) int result_of(uint64_t ticket, const char *format,
                                                    struct arguments *all) {
  struct arguments arguments;
  copy_arguments(&arguments, all);
  uint64_t length = strlen(format);
  struct conversion conversion = {0};
  for (const char *rest = format; (rest = next_conversion(rest, &conversion));) {
    argument value = take_arguments(format, &arguments, &conversion);
    // An unknown length takes the sum out of range.
    length += (uint32_t)__ompwave_conversion_length(&conversion, value);
    length -= conversion.spelling_length;
  }
  va_end(arguments.list);
  if (conversion.kind == ARGUMENT_REFUSED)
    return EOF;
  return length <= INT32_MAX ? (int)length : __ompwave_wait_for_result(ticket);
}

// A stream is no structure here, only its number.
FILE *stdout = (FILE *)OUTPUT_STDOUT;
FILE *stderr = (FILE *)OUTPUT_STDERR;

// 0 for a stream that the host does not print. With clang 19, a target region captures the host's
// pointers.
static uintptr_t number_of(const FILE *stream) {
  if (!host_takes_output())
    return 0;
  if (stream == (FILE *)OUTPUT_STDOUT || stream == __ompwave_services.host_stdout)
    return OUTPUT_STDOUT;
  if (stream == (FILE *)OUTPUT_STDERR || stream == __ompwave_services.host_stderr)
    return OUTPUT_STDERR;
  return 0;
}

INLINE int print(FILE *stream, const char *format, struct arguments *arguments) {
  uintptr_t number = number_of(stream);
  return number ? result_of(send_record(number, format, arguments), format, arguments) : EOF;
}

// The body of a function whose last named parameter is `format`.
#define PRINT_VARIADIC(stream)                                                                     \
  struct arguments arguments = {0};                                                                \
  va_start(arguments.list, format);                                                                \
  int result = print(stream, format, &arguments);                                                  \
  va_end(arguments.list);                                                                          \
  return result

LIBC int printf(const char *format, ...) { PRINT_VARIADIC(stdout); }
LIBC int fprintf(FILE *stream, const char *format, ...) { PRINT_VARIADIC(stream); }

// What they become under _FORTIFY_SOURCE.
LIBC int __printf_chk(int level, const char *format, ...) { PRINT_VARIADIC(stdout); }

LIBC int __fprintf_chk(FILE *stream, int level, const char *format, ...) { PRINT_VARIADIC(stream); }

LIBC int vfprintf(FILE *stream, const char *format, va_list list) {
  struct arguments arguments = {0};
  va_copy(arguments.list, list);
  int result = print(stream, format, &arguments);
  va_end(arguments.list);
  return result;
}

// Also what printf becomes for NVPTX after clang 19.
LIBC int vprintf(const char *format, va_list list) { return vfprintf(stdout, format, list); }

LIBC int __vfprintf_chk(FILE *stream, int level, const char *format, va_list list) {
  return vfprintf(stream, format, list);
}

LIBC int __vprintf_chk(int level, const char *format, va_list list) {
  return vfprintf(stdout, format, list);
}

// What printf becomes under clang 19.
EXTERN int __llvm_omp_vprintf(const char *format, const void *packed, uint32_t size) {
  return print(stdout, format, &(struct arguments){.packed = packed});
}

// For the functions whose result is known without asking the host.
static int print_one(FILE *stream, const char *format, uint64_t value, int result) {
  uintptr_t number = number_of(stream);
  if (!number)
    return EOF;
  send_record(number, format, &(struct arguments){.packed = (const char *)&value});
  return result;
}

LIBC int puts(const char *text) { return print_one(stdout, "%s\n", (uintptr_t)text, 1); }
LIBC int fputs(const char *text, FILE *stream) {
  return print_one(stream, "%s", (uintptr_t)text, 1);
}

LIBC int fputc(int character, FILE *stream) {
  return print_one(stream, "%c", (unsigned char)character, (unsigned char)character);
}
LIBC int putc(int character, FILE *stream) { return fputc(character, stream); }
LIBC int putchar(int character) { return fputc(character, stdout); }

// Nothing is held back on the device.
LIBC int fflush(FILE *stream) { return 0; }

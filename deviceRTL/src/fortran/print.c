// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// List-directed output to the standard units. Each line goes to the host as a whole.
#include "fortran/number_text.h"
#include "fortran/numbers.h"
#include "libc/malloc.h"
#include "libc/printf.h"

enum { ERROR_UNIT = 0, OUTPUT_UNIT = 6, LINE_LENGTH = 79 };

struct statement {
  FILE *stream;
  int used;
  bool follows_string;
  char line[LINE_LENGTH];
};

static FILE *stream_of(int unit) {
  if (unit != OUTPUT_UNIT && unit != ERROR_UNIT)
    __ompwave_stop("on the device, Fortran can write only to output_unit and error_unit");
  return unit == OUTPUT_UNIT ? stdout : stderr;
}

EXTERN struct statement *_FortranAioBeginExternalListOutput(int unit, SOURCE_LINE) {
  struct statement *statement = __ompwave_allocate_bytes(sizeof *statement);
  statement->stream = stream_of(unit);
  statement->used = 0;
  statement->follows_string = false;
  return statement;
}

// No line waits on the device, and the host flushes its streams when the region ends.
EXTERN struct statement *_FortranAioBeginFlush(int unit, SOURCE_LINE) {
  stream_of(unit);
  return NULL;
}

// No statement that has begun can fail, so IOSTAT= gets 0 and ERR= is not taken.
EXTERN void _FortranAioEnableHandlers(struct statement *statement, bool has_iostat, bool has_err,
                                      bool has_end, bool has_eor, bool has_iomsg) {}

static NOINLINE void end_line(struct statement *statement) {
  fprintf(statement->stream, "%.*s\n", statement->used, statement->line);
  statement->used = 0;
}

EXTERN int _FortranAioEndIoStatement(struct statement *statement) {
  if (statement)
    end_line(statement);
  free(statement);
  return 0;
}

// It is never split between lines.
static NOINLINE bool put_word(struct statement *statement, const char *word, const char *end) {
  if (statement->used + (end - word) > LINE_LENGTH)
    end_line(statement);
  __ompwave_copy_element(statement->line + statement->used, word, end - word);
  statement->used += (int)(end - word);
  statement->follows_string = false;
  return true;
}

EXTERN NOINLINE bool _FortranAioOutputAscii(struct statement *statement, const char *text,
                                            size_t size) {
  bool has_blank = statement->used == 0 || !statement->follows_string;
  if (statement->used + has_blank + (size > 0) > LINE_LENGTH)
    end_line(statement);
  else if (has_blank)
    statement->line[statement->used++] = ' ';
#pragma nounroll
  for (size_t i = 0; i < size; i++) {
    if (statement->used == LINE_LENGTH) {
      end_line(statement);
      statement->line[statement->used++] = ' ';
    }
    statement->line[statement->used++] = text[i];
  }
  statement->follows_string = true;
  return true;
}

EXTERN bool _FortranAioOutputLogical(struct statement *statement, bool value) {
  statement->follows_string = false;
  _FortranAioOutputAscii(statement, value ? "T" : "F", 1);
  statement->follows_string = false;
  return true;
}

EXTERN NOINLINE bool _FortranAioOutputInteger64(struct statement *statement, int64_t value) {
  char word[LONGEST_NUMBER + 1];
  word[0] = ' ';
  return put_word(statement, word, __ompwave_write_integer(word + 1, value));
}

// A line can end between the parts of a complex number.
static NOINLINE bool put_real(struct statement *statement, int type, double real,
                              double imaginary) {
  bool is_float = type == TYPE_REAL_4 || type == TYPE_COMPLEX_4;
  char word[LONGEST_NUMBER + 3];
  word[0] = ' ';
  word[1] = '(';
  char *end = __ompwave_write_real(word + 1 + is_complex(type), real, is_float);
  if (is_complex(type)) {
    *end++ = ',';
    put_word(statement, word, end);
    end = __ompwave_write_real(word, imaginary, is_float);
    *end++ = ')';
  }
  return put_word(statement, word, end);
}

#define OUTPUT_INTEGER(bits)                                                                       \
  EXTERN bool _FortranAioOutputInteger##bits(struct statement *statement, int##bits##_t value) {   \
    return _FortranAioOutputInteger64(statement, value);                                           \
  }
OUTPUT_INTEGER(8)
OUTPUT_INTEGER(16)
OUTPUT_INTEGER(32)

#define OUTPUT_REAL(bits, type, kind)                                                              \
  EXTERN bool _FortranAioOutputReal##bits(struct statement *statement, type value) {               \
    return put_real(statement, TYPE_REAL_##kind, value, 0);                                        \
  }                                                                                                \
  EXTERN bool _FortranAioOutputComplex##bits(struct statement *statement, type real,               \
                                             type imaginary) {                                     \
    return put_real(statement, TYPE_COMPLEX_##kind, real, imaginary);                              \
  }
OUTPUT_REAL(32, float, 4)
OUTPUT_REAL(64, double, 8)

EXTERN bool _FortranAioOutputDescriptor(struct statement *statement,
                                        const struct descriptor *array) {
  for (int64_t i = 0, count = __ompwave_element_count(array); i < count; i++) {
    if (array->type == TYPE_CHARACTER) {
      _FortranAioOutputAscii(statement, __ompwave_element(array, i), array->element_size);
      continue;
    }
    struct number value = __ompwave_load_number(array, i);
    if (is_logical(array->type))
      _FortranAioOutputLogical(statement, value.whole);
    else if (is_integer(array->type))
      _FortranAioOutputInteger64(statement, value.whole);
    else
      put_real(statement, array->type, value.real, value.imaginary);
  }
  return true;
}

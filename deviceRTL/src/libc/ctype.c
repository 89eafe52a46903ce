// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <ctype.h> in the "C" locale: its functions, and the tables that glibc's macros read.
#include "libc/ctype.h"

// The bits are part of glibc's ABI on a little-endian host.
enum {
  BLANK = 0x1,
  CONTROL = 0x2,
  PUNCTUATION = 0x4,
  ALPHANUMERIC = 0x8,
  UPPER = 0x100,
  LOWER = 0x200,
  ALPHABETIC = 0x400,
  DIGIT = 0x800,
  HEXADECIMAL = 0x1000,
  SPACE = 0x2000,
  PRINTABLE = 0x4000,
  GRAPHIC = 0x8000,

  MARK = PUNCTUATION | GRAPHIC | PRINTABLE,
  LETTER = ALPHABETIC | ALPHANUMERIC | GRAPHIC | PRINTABLE,
};

// A table starts at -128, so that it takes a signed char, an unsigned one and EOF.
enum { ORIGIN = 128, TABLE_SIZE = ORIGIN + 256 };
#define RANGE(first, last) [ORIGIN + (first)... ORIGIN + (last)]

static const unsigned short classes[TABLE_SIZE] = {
    RANGE(0, '\b') = CONTROL,
    [ORIGIN + '\t'] = CONTROL | SPACE | BLANK,
    RANGE('\n', '\r') = CONTROL | SPACE,
    RANGE('\r' + 1, ' ' - 1) = CONTROL,
    [ORIGIN + ' '] = SPACE | BLANK | PRINTABLE,
    RANGE('!', '/') = MARK,
    RANGE('0', '9') = DIGIT | HEXADECIMAL | ALPHANUMERIC | GRAPHIC | PRINTABLE,
    RANGE(':', '@') = MARK,
    RANGE('A', 'F') = LETTER | UPPER | HEXADECIMAL,
    RANGE('G', 'Z') = LETTER | UPPER,
    RANGE('[', '`') = MARK,
    RANGE('a', 'f') = LETTER | LOWER | HEXADECIMAL,
    RANGE('g', 'z') = LETTER | LOWER,
    RANGE('{', '~') = MARK,
    [ORIGIN + 0x7f] = CONTROL,
};

#define EACH_2(F, c) F(c), F((c) + 1)
#define EACH_8(F, c) EACH_2(F, c), EACH_2(F, (c) + 2), EACH_2(F, (c) + 4), EACH_2(F, (c) + 6)
#define EACH_32(F, c) EACH_8(F, c), EACH_8(F, (c) + 8), EACH_8(F, (c) + 16), EACH_8(F, (c) + 24)
#define EACH_128(F, c)                                                                             \
  EACH_32(F, c), EACH_32(F, (c) + 32), EACH_32(F, (c) + 64), EACH_32(F, (c) + 96)
#define EACH_CHARACTER(F) EACH_128(F, -ORIGIN), EACH_128(F, 0), EACH_128(F, 128)

// As glibc does, these make a negative char other than EOF unsigned.
#define MOVED(c, from, to)                                                                         \
  ((c) < -1 ? (c) + 256 : (c) >= (from) && (c) < (from) + 26 ? (c) - (from) + (to) : (c))
#define LOWERED(c) MOVED(c, 'A', 'a')
#define RAISED(c) MOVED(c, 'a', 'A')
static const int lowered[TABLE_SIZE] = {EACH_CHARACTER(LOWERED)};
static const int raised[TABLE_SIZE] = {EACH_CHARACTER(RAISED)};

#define TABLE(name, type, table)                                                                   \
  LIBC const type *const *name(void) {                                                             \
    static const type *const origin = (table) + ORIGIN;                                            \
    return &origin;                                                                                \
  }
// NOLINTBEGIN(bugprone-macro-parentheses)
TABLE(__ctype_b_loc, unsigned short, classes)
TABLE(__ctype_tolower_loc, int, lowered)
TABLE(__ctype_toupper_loc, int, raised)
// NOLINTEND(bugprone-macro-parentheses)

#define CLASS(name, bit)                                                                           \
  LIBC int name(int c) { return classes[ORIGIN + c] & (bit); }
CLASS(isalnum, ALPHANUMERIC)
CLASS(isalpha, ALPHABETIC)
CLASS(isblank, BLANK)
CLASS(iscntrl, CONTROL)
CLASS(isdigit, DIGIT)
CLASS(isgraph, GRAPHIC)
CLASS(islower, LOWER)
CLASS(isprint, PRINTABLE)
CLASS(ispunct, PUNCTUATION)
CLASS(isspace, SPACE)
CLASS(isupper, UPPER)
CLASS(isxdigit, HEXADECIMAL)

LIBC int tolower(int c) { return c >= -ORIGIN ? LOWERED(c) : c; }
LIBC int toupper(int c) { return c >= -ORIGIN ? RAISED(c) : c; }
LIBC int isascii(int c) { return c >= 0 && c < 128; }
LIBC int toascii(int c) { return c & 127; }

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// snprintf and its relatives give the host's text and result, for each conversion with each flag.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run && %compile -D_FORTIFY_SOURCE=2 && %t %}
// FULL-SWEEP: clang
#define _GNU_SOURCE
#include "Inputs/transcript.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#pragma clang diagnostic ignored "-Wformat-truncation"

#pragma omp begin declare target
static const char shapes[][8] = {"",    "-9", "+",     " .0",    "#",   "012",
                                 "#.0", ".3", "+08.2", "-#14.7", ".17", "#030.20"};
static const double reals[] = {0,        -0.0,      1,       -1.5,    2.5,          0.1,
                               0.5,      9.9996,    999.5,   1e-5,    0.00012345,   123456789.125,
                               1e22,     -1.75e-99, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 0x1.f8p3,
                               INFINITY, -INFINITY, NAN};
static const long integers[] = {0, 1, -1, 8, 200, -40000, INT_MAX, INT_MIN, LONG_MAX, LONG_MIN};
#pragma omp end declare target
enum { SHAPES = COUNT_OF(shapes), ROOM = 400 };

static __attribute__((noinline)) void note_text(struct transcript *out, const char *text,
                                                int result, int line) {
  size_t length = 0;
  while (text[length])
    length++;
  note_at(out, result, line);
  note_at(out, digest_of(text, length), line);
}
#define TEXT(call) note_text(out, text, call, __LINE__)

static const char *compose(char *format, int shape, const char *length, char letter) {
  snprintf(format, 16, "%%%s%s%c", shapes[shape % SHAPES], length, letter);
  return format;
}

static void of_reals(int index, struct transcript *out) {
  char format[16], text[ROOM];
  for (const char *letter = index % 3 ? "fega" : "FEGA"; *letter; letter++)
    TEXT(snprintf(text, ROOM, compose(format, index, "", *letter), reals[index / SHAPES]));
}

static void of_integers(int index, struct transcript *out) {
  char format[16], text[ROOM];
  long value = integers[index / SHAPES];
  for (const char *letter = "diuoxX"; *letter; letter++) {
    TEXT(snprintf(text, ROOM, compose(format, index, "", *letter), (int)value));
    TEXT(snprintf(text, ROOM, compose(format, index, "l", *letter), value));
  }
  TEXT(snprintf(text, ROOM, compose(format, index, "hh", 'd'), (int)value));
  TEXT(snprintf(text, ROOM, compose(format, index, "h", 'x'), (int)value));
  TEXT(snprintf(text, ROOM, compose(format, index, "", 'p'), (void *)value));
  TEXT(snprintf(text, ROOM, compose(format, index, "", 'c'), 'a' + index % 26));
  TEXT(snprintf(text, ROOM, compose(format, index, "", 's'), &"a short text"[index % 13]));
}

static int through_list(int which, char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*)
  int result = which ? vsprintf(text, format, list) : vsnprintf(text, 7, format, list);
  va_end(list);
  return result;
}

static void of_sizes(int size, struct transcript *out) {
  char text[ROOM] = "untouched";
  TEXT(snprintf(text, size, "%d|%s|%.2f%%", -12345, "text", 2.675));
  NOTE(snprintf(NULL, 0, "%*d", size, 42));
  TEXT(snprintf(text, ROOM, "%*.*f|%-*s|%.*s|", size - 6, size - 3, 1.0 / 3, size, "ab", size,
                "cde"));
  TEXT(snprintf(text, ROOM, "%3$s %1$*4$lld %2$g", 1LL << 40, 0.25, "first", size));
  TEXT(snprintf(text, ROOM, "%zu %td %jd %lc %ls", (size_t)size, (ptrdiff_t)-size, INTMAX_MIN, L'w',
                L"wide"));
  TEXT(snprintf(text, ROOM, "%.*f", 20 * size, 1e-40));
  TEXT(sprintf(text, "%d and %g", size, size / 7.0));
  TEXT(through_list(size % 2, text, "%d %f %s", size, 0.5, "end"));
  char *allocated = NULL;
  int result = asprintf(&allocated, "%0*x", size, 255);
  note_text(out, allocated, result, __LINE__);
  free(allocated);
}

int main(void) {
  AGREE(of_reals, SHAPES * COUNT_OF(reals));
  AGREE(of_integers, SHAPES * COUNT_OF(integers));
  AGREE(of_sizes, 19);
#pragma omp target
  {
    char text[8];
    int count = 7;
    EXPECT_EQ(snprintf(text, sizeof text, "%n", &count), -1);
    EXPECT_EQ(count, 7);
    EXPECT_EQ(snprintf(text, sizeof text, "%*d", 1 << 21, 1), -1);
  }
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of <string.h> agrees with the host's, for every pair of some strings.
// RUN: %compile -fno-builtin && %t
// RUN: %compile -D_FORTIFY_SOURCE=3 && %t
// RUN: %if full %{ %compile-and-run && %compile-O0-and-run %}
// FULL-SWEEP: clang
#define _GNU_SOURCE
#include "Inputs/transcript.h"

#include <errno.h>
#include <string.h>

#pragma omp begin declare target
static const char texts[][24] = {"",    "a",        "A",  "ab",     "abab",
                                 "b,a", ",,a,,b ,", ", ", "ab\xff", "The quick, brown abab"};
#pragma omp end declare target
enum { TEXTS = COUNT_OF(texts), ROOM = 64 };

#define SIGN(call) NOTE(sign_of(call))
#define PLACE(call, start) NOTE(offset_of(call, start))
// The call writes into a copy of `a`.
#define WRITES(note)                                                                               \
  refill(to, a);                                                                                   \
  note;                                                                                            \
  NOTE_BYTES(to, ROOM)

static int sign_of(int value) { return (value > 0) - (value < 0); }
static long offset_of(const void *place, const char *start) {
  return place ? (const char *)place - start : -1;
}

static __attribute__((noinline)) void refill(char *to, const char *text) {
  for (int i = 0; i < ROOM; i++)
    to[i] = i < (int)sizeof *texts ? text[i] : '#';
}

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.*,bugprone-not-null-terminated-result)
static void of_c11(int index, struct transcript *out) {
  const char *a = texts[index / TEXTS % TEXTS], *b = texts[index % TEXTS];
  size_t size = (size_t)(index / TEXTS / TEXTS) * 3;
  char to[ROOM];
  WRITES(PLACE(memcpy(to, b, size), to));
  WRITES(PLACE(memmove(to + 1, to, size), to));
  WRITES(PLACE(strcpy(to, b), to));
  WRITES(PLACE(strncpy(to, b, size), to));
  WRITES(PLACE(strcat(to, b), to));
  WRITES(PLACE(strncat(to, b, size), to));
  SIGN(memcmp(a, b, size));
  SIGN(strcmp(a, b));
  SIGN(strcoll(a, b));
  SIGN(strncmp(a, b, size));
  WRITES(NOTE(strxfrm(to, b, ROOM)));
  NOTE(strxfrm(NULL, b, 0));
  PLACE(memchr(a, *b, size), a);
  PLACE(strchr(a, *b), a);
  NOTE(strcspn(a, b));
  PLACE(strpbrk(a, b), a);
  PLACE(strrchr(a, *b), a);
  NOTE(strspn(a, b));
  PLACE(strstr(a, b), a);
  WRITES(PLACE(memset(to, *b, size), to));
  NOTE(strlen(a));
}

static void of_posix_and_glibc(int index, struct transcript *out) {
  const char *a = texts[index / TEXTS % TEXTS], *b = texts[index % TEXTS];
  size_t size = (size_t)(index / TEXTS / TEXTS) * 3;
  char to[ROOM], *rest = NULL;
  WRITES(PLACE(memccpy(to, b, 'b', size), to));
  WRITES(PLACE(mempcpy(to, b, size), to));
  WRITES(PLACE(stpcpy(to, b), to));
  WRITES(PLACE(stpncpy(to, b, size), to));
  WRITES(for (int i = 0; i < 5; i++) PLACE(strtok_r(i ? NULL : to, b, &rest), to));
  rest = to;
  WRITES(while (rest) PLACE(strsep(&rest, b), to));
  NOTE(!bcmp(a, b, size));
  SIGN(strcasecmp(a, b));
  SIGN(strncasecmp(a, b, size));
  PLACE(memmem(a, strlen(a), b, strlen(b)), a);
  PLACE(memrchr(a, *b, size), a);
  PLACE(strchrnul(a, *b), a);
  NOTE(strnlen(a, size));
  char *copies[] = {strdup(a), strndup(a, size)};
  for (int i = 0; i < 2; i++) {
    NOTE_BYTES(copies[i], strlen(copies[i]));
    free(copies[i]);
  }
}
// NOLINTEND(clang-analyzer-security.insecureAPI.*,bugprone-not-null-terminated-result)

static void with_state(int index, struct transcript *out) {
  char to[ROOM];
  const char *a = texts[6 + index];
  WRITES(for (int i = 0; i < 4; i++) PLACE(strtok(i ? NULL : to, ", "), to));
  const int errors[] = {0, EDOM, EILSEQ, ERANGE, EINVAL, ENOMEM, EOVERFLOW};
  for (int i = 0; i < COUNT_OF(errors); i++)
    NOTE_BYTES(strerror(errors[i]), strlen(strerror(errors[i])));
}

int main(void) {
  AGREE(of_c11, TEXTS * TEXTS * 3);
  AGREE(of_posix_and_glibc, TEXTS * TEXTS * 3);
  AGREE(with_state, 1);
  return finish_on_device();
}

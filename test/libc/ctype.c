// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <ctype.h> agrees with the host's for every character and EOF, as macros and as functions.
// RUN: %compile-and-run
// RUN: %compile -O0 -fno-builtin && %t
#include "Inputs/transcript.h"

#include <ctype.h>

#define CLASS(name)                                                                                \
  NOTE(!name(c));                                                                                  \
  NOTE(!(name)(c))
#define MAPPING(name)                                                                              \
  NOTE(name(c));                                                                                   \
  NOTE(name((char)c));                                                                             \
  NOTE((name)(c))

static void characters(int index, struct transcript *out) {
  int c = index - 128;
  CLASS(isalnum);
  CLASS(isalpha);
  CLASS(isblank);
  CLASS(iscntrl);
  CLASS(isdigit);
  CLASS(isgraph);
  CLASS(islower);
  CLASS(isprint);
  CLASS(ispunct);
  CLASS(isspace);
  CLASS(isupper);
  CLASS(isxdigit);
  CLASS(isascii);
  MAPPING(tolower);
  MAPPING(toupper);
  MAPPING(toascii);
}

int main(void) {
  AGREE(characters, 128 + 256);
  return finish_on_device();
}

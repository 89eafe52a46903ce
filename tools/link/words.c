// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists of strings, and the one way in which the link step fails.
#include "words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void words_add(struct words *words, const char *word) {
  words->items = (const char **)reallocarray((void *)words->items, words->count + 2, sizeof word);
  if (!words->items)
    stop("the link step is out of memory");
  words->items[words->count++] = word;
  words->items[words->count] = NULL;
}

void words_add_all(struct words *words, const struct words *more) {
  for (size_t i = 0; i < more->count; i++)
    words_add(words, more->items[i]);
}

bool words_have(const struct words *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0)
      return true;
  return false;
}

const char *words_value(const struct words *words, const char *prefix) {
  const char *value = NULL;
  for (size_t i = words->count; i > 0 && !value; i--)
    value = after_prefix(words->items[i - 1], prefix);
  return value;
}

const char *after_prefix(const char *word, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}

char *format(const char *pattern, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, pattern);
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0)
    stop("the link step is out of memory");
  return text;
}

void stop(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  fputs("ompwave: error: ", stderr);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(EXIT_FAILURE);
}

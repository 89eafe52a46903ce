// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists of strings, as commands are made of. The program is short-lived and frees none of them.
#ifndef OMPWAVE_LINK_WORDS_H
#define OMPWAVE_LINK_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct words {
  const char **items; // once there is a word, a null follows the last, as exec wants
  size_t count;
};

void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const struct words *more);
bool words_have(const struct words *words, const char *word);

// What follows `prefix` in the last word that starts so, or null.
const char *words_value(const struct words *words, const char *prefix);

// What follows `prefix` in `word`, or null if it does not start so.
const char *after_prefix(const char *word, const char *prefix);

char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

// Ends the link with one line.
_Noreturn void stop(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

#endif

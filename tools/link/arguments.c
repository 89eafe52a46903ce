// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Expands response files, and gives the linker's options one spelling each.
#include "arguments.h"

#include "files.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_RESPONSE_FILE = 32 };

// The syntax of GNU ld and of LLVM: white space parts words, unless a backslash or quotes guard it.
static struct words split_response_file(struct contents file) {
  struct words words = {0};
  char *next = format("%*s", (int)file.size, ""), *word = next, quote = 0;
  for (size_t i = 0; i <= file.size; i++) {
    char letter = i < file.size ? file.bytes[i] : '\0';
    if (letter == '\\' && i + 1 < file.size) {
      *next++ = file.bytes[++i];
    } else if (!letter || (!quote && isspace((unsigned char)letter))) {
      if (next > word)
        words_add(&words, word);
      *next++ = '\0';
      word = next;
    } else if (quote ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote ? '\0' : letter;
    } else {
      *next++ = letter;
    }
  }
  return words;
}

// A word that starts with @ and names no file is a word like any other.
static void add_expanded(struct words *words, const char *word, int depth) {
  struct contents file;
  if (word[0] != '@' || !map_file(word + 1, &file)) {
    words_add(words, word);
    return;
  }
  if (depth == DEEPEST_RESPONSE_FILE)
    stop("the response file %s includes itself", word + 1);
  struct words inner = split_response_file(file);
  unmap_file(file);
  for (size_t i = 0; i < inner.count; i++)
    add_expanded(words, inner.items[i], depth + 1);
}

static const struct spelling {
  const char *given, *standard;
  bool has_value;
} spellings[] = {
    {"-l", "-l", true},
    {"--library", "-l", true},
    {"-L", "-L", true},
    {"--library-path", "-L", true},
    // As a word of its own, clang-linker-wrapper would take this value for an input.
    {"--exclude-libs", "--exclude-libs=", true},
    {"--relocatable", "-r", false},
    {"-whole-archive", "--whole-archive", false},
    {"-no-whole-archive", "--no-whole-archive", false},
};

// Respells the word at `*index`, and steps over its value if that is a word of its own.
static const char *respell(const struct words *words, size_t *index) {
  const char *word = words->items[*index];
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
    const struct spelling *spelling = &spellings[i];
    const char *rest = after_prefix(word, spelling->given);
    if (!rest)
      continue;
    if (!*rest && !spelling->has_value)
      return spelling->standard;
    if (!*rest && *index + 1 < words->count)
      return format("%s%s", spelling->standard, words->items[++*index]);
    if (*rest == '=' && spelling->has_value && word[1] == '-')
      return format("%s%s", spelling->standard, rest + 1);
  }
  return word;
}

struct words read_arguments(char **given) {
  struct words expanded = {0}, arguments = {0};
  for (; *given; given++)
    add_expanded(&expanded, *given, 0);
  for (size_t i = 0; i < expanded.count; i++)
    words_add(&arguments, respell(&expanded, &i));
  return arguments;
}

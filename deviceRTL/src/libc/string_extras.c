// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rest of <string.h>, which the library itself does not need: sets, tokens, the "C" locale's
// order, messages, and what POSIX and glibc add.
#include "libc/ctype.h"
#include "libc/errors.h"
#include "libc/malloc.h"
#include "libc/strings.h"

static size_t span(const char *text, const char *set, bool is_inside) {
  size_t length = 0;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): strtok's first call has a text
  while (text[length] && (strchr(set, text[length]) != NULL) == is_inside)
    length++;
  return length;
}

LIBC size_t strspn(const char *text, const char *set) { return span(text, set, true); }
LIBC size_t strcspn(const char *text, const char *set) { return span(text, set, false); }

LIBC char *strpbrk(const char *text, const char *set) {
  text += span(text, set, false);
  return *text ? (char *)text : NULL;
}

LIBC char *strchrnul(const char *text, int character) {
  return (char *)text + span(text, (char[]){(char)character, '\0'}, false);
}

LIBC void *memrchr(const void *bytes, int value, size_t size) {
  while (size-- > 0)
    if (((const char *)bytes)[size] == (char)value)
      return (char *)bytes + size;
  return NULL;
}

LIBC void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
  for (size_t i = 0; part_size <= size - i; i++)
    if (memcmp((const char *)bytes + i, part, part_size) == 0)
      return (char *)bytes + i;
  return NULL;
}

LIBC char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (token) {
    char *end = token + span(token, separators, false);
    *rest = *end ? end + 1 : NULL;
    if (*end)
      *end = '\0';
  }
  return token;
}

LIBC char *strtok_r(char *text, const char *separators, char **rest) {
  char *token = text ? text : *rest;
  token += span(token, separators, true);
  *rest = token + span(token, separators, false);
  if (**rest)
    *(*rest)++ = '\0';
  return *token ? token : NULL;
}

// As on the host, all threads share its place.
LIBC char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

LIBC int strcoll(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }

LIBC size_t strxfrm(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (length < size)
    memcpy(to, from, length + 1);
  return length;
}

LIBC int strncasecmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; i++) {
    int difference = to_lower((unsigned char)left[i]) - to_lower((unsigned char)right[i]);
    if (difference || !left[i])
      return difference;
  }
  return 0;
}

LIBC int strcasecmp(const char *left, const char *right) {
  return strncasecmp(left, right, SIZE_MAX);
}

LIBC int bcmp(const void *left, const void *right, size_t size) {
  return memcmp(left, right, size);
}

LIBC void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

LIBC void *memccpy(void *to, const void *from, int last, size_t size) {
  for (size_t i = 0; i < size; i++)
    if ((((char *)to)[i] = ((const char *)from)[i]) == (char)last)
      return (char *)to + i + 1;
  return NULL;
}

LIBC char *stpcpy(char *to, const char *from) {
  return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

LIBC char *stpncpy(char *to, const char *from, size_t size) {
  return strncpy(to, from, size) + strnlen(from, size);
}

LIBC char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (copy)
    *(char *)mempcpy(copy, text, length) = '\0';
  return copy;
}

LIBC char *strdup(const char *text) { return strndup(text, SIZE_MAX); }

// Only the errors that can arise on a device have a text.
LIBC char *strerror(int error) {
  switch (error) {
  case 0:
    return "Success";
  case ENOMEM:
    return "Cannot allocate memory";
  case EINVAL:
    return "Invalid argument";
  case EDOM:
    return "Numerical argument out of domain";
  case ERANGE:
    return "Numerical result out of range";
  case EOVERFLOW:
    return "Value too large for defined data type";
  case EILSEQ:
    return "Invalid or incomplete multibyte or wide character";
  default:
    return "Unknown error";
  }
}

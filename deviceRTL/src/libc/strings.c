// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <string.h> that need no locale and no state.
#include "libc/strings.h"

typedef uint64_t __attribute__((may_alias)) word;

INLINE bool is_word_aligned(uintptr_t address) { return address % sizeof(word) == 0; }

INLINE void copy_upwards(char *to, const char *from, size_t size) {
  size_t i = 0;
  if (is_word_aligned((uintptr_t)to | (uintptr_t)from))
    for (; i + sizeof(word) <= size; i += sizeof(word))
      *(word *)(to + i) = *(const word *)(from + i);
  for (; i < size; i++)
    to[i] = from[i];
}

LIBC void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  copy_upwards(to, from, size);
  return to;
}

LIBC void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to - (uintptr_t)from >= size)
    copy_upwards(to, from, size);
  else
    while (size-- > 0)
      ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

LIBC void *memset(void *to, int value, size_t size) {
  char *bytes = to;
  size_t i = 0;
  if (is_word_aligned((uintptr_t)to))
    for (; i + sizeof(word) <= size; i += sizeof(word))
      *(word *)(bytes + i) = (unsigned char)value * 0x0101010101010101U;
  for (; i < size; i++)
    bytes[i] = (char)value;
  return to;
}

LIBC int memcmp(const void *left, const void *right, size_t size) {
  const unsigned char *a = left;
  const unsigned char *b = right;
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

LIBC void *memchr(const void *bytes, int value, size_t size) {
  for (const char *byte = bytes; size > 0; size--, byte++)
    if (*byte == (char)value)
      return (void *)byte;
  return NULL;
}

LIBC size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    length++;
  return length;
}

LIBC size_t strlen(const char *text) { return strnlen(text, SIZE_MAX); }

LIBC int strncmp(const char *left, const char *right, size_t limit) {
  for (size_t i = 0; i < limit; i++)
    if (left[i] != right[i] || !left[i])
      return (unsigned char)left[i] - (unsigned char)right[i];
  return 0;
}

LIBC int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }

LIBC char *strcpy(char *restrict to, const char *restrict from) {
  return memcpy(to, from, strlen(from) + 1);
}

LIBC char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t length = strnlen(from, size);
  memset(to + length, 0, size - length);
  return memcpy(to, from, length);
}

LIBC char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, limit);
  memcpy(end, from, length);
  end[length] = '\0';
  return to;
}

LIBC char *strcat(char *restrict to, const char *restrict from) {
  return strncat(to, from, SIZE_MAX);
}

LIBC char *strchr(const char *text, int character) {
  for (; *text != (char)character; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}

LIBC char *strrchr(const char *text, int character) {
  for (size_t i = strlen(text) + 1; i-- > 0;)
    if (text[i] == (char)character)
      return (char *)text + i;
  return NULL;
}

LIBC char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <wchar.h> on which std::wstring is built.
#include "target_common.h"

LIBC size_t wcslen(const wchar_t *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

LIBC wchar_t *wmemchr(const wchar_t *text, wchar_t wanted, size_t count) {
  for (; count; count--, text++)
    if (*text == wanted)
      return (wchar_t *)text;
  return NULL;
}

LIBC int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
  for (; count; count--, left++, right++)
    if (*left != *right)
      return *left < *right ? -1 : 1;
  return 0;
}

LIBC wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
  return __builtin_memmove(to, from, count * sizeof *to);
}

LIBC wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) {
  return __builtin_memcpy(to, from, count * sizeof *to);
}

LIBC wchar_t *wmemset(wchar_t *text, wchar_t letter, size_t count) {
  for (size_t i = 0; i < count; i++)
    text[i] = letter;
  return text;
}

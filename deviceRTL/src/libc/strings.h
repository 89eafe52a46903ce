// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <string.h> that the library uses too.
#ifndef OMPWAVE_STRINGS_H
#define OMPWAVE_STRINGS_H

#include "target_common.h"

LIBC void *memcpy(void *restrict to, const void *restrict from, size_t size);
LIBC void *memmove(void *to, const void *from, size_t size);
LIBC void *mempcpy(void *to, const void *from, size_t size);
LIBC int memcmp(const void *left, const void *right, size_t size);
LIBC void *memset(void *to, int value, size_t size);
LIBC size_t strlen(const char *text);
LIBC size_t strnlen(const char *text, size_t limit);
LIBC int strncmp(const char *left, const char *right, size_t limit);
LIBC int strncasecmp(const char *left, const char *right, size_t limit);
LIBC char *strncpy(char *restrict to, const char *restrict from, size_t size);
LIBC char *stpncpy(char *to, const char *from, size_t size);
LIBC char *strncat(char *restrict to, const char *restrict from, size_t limit);
LIBC char *strchr(const char *text, int character);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the functions that fill a buffer become under _FORTIFY_SOURCE. `room` is the buffer's size
// as the compiler knows it.
#include "libc/snprintf.h"
#include "libc/strings.h"

LIBC _Noreturn void __chk_fail(void);

INLINE void check(size_t needed, size_t room) {
  if (needed > room)
    __chk_fail();
}

// For a function whose last parameter is the most that it writes.
#define SIZED(result, name, source)                                                                \
  LIBC result __##name##_chk(result to, source from, size_t size, size_t room) {                   \
    check(size, room);                                                                             \
    return name(to, from, size);                                                                   \
  }
SIZED(void *, memcpy, const void *)
SIZED(void *, memmove, const void *)
SIZED(void *, mempcpy, const void *)
SIZED(void *, memset, int)
SIZED(char *, strncpy, const char *)
SIZED(char *, stpncpy, const char *)

LIBC char *__strcpy_chk(char *to, const char *from, size_t room) {
  return __memcpy_chk(to, from, strlen(from) + 1, room);
}

LIBC char *__stpcpy_chk(char *to, const char *from, size_t room) {
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): this is the checked one
  return __strcpy_chk(to, from, room) + strlen(from);
}

LIBC char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  check(strnlen(to, room) + strnlen(from, limit) + 1, room);
  return strncat(to, from, limit);
}

LIBC char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, SIZE_MAX, room);
}

LIBC int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format,
                         va_list list) {
  check(size, room);
  return vsnprintf(to, size, format, list);
}

LIBC int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list list) {
  int length = vsnprintf(to, room, format, list);
  check(length < 0 ? 0 : (size_t)length + 1, room);
  return length;
}

LIBC int __vasprintf_chk(char **text, int level, const char *format, va_list list) {
  return vasprintf(text, format, list);
}

LIBC int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...) {
  RETURN_WITH_LIST(__vsnprintf_chk(to, size, level, room, format, list));
}

LIBC int __sprintf_chk(char *to, int level, size_t room, const char *format, ...) {
  RETURN_WITH_LIST(__vsprintf_chk(to, level, room, format, list));
}

LIBC int __asprintf_chk(char **text, int level, const char *format, ...) {
  RETURN_WITH_LIST(vasprintf(text, format, list));
}

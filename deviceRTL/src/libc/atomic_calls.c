// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What clang calls for an atomic operation that the hardware lacks. The names are its builtins too.
#include "libc/wide_atomics.h"

LIBC void load(size_t size, void *object, void *value, int order) __asm__("__atomic_load");
void load(size_t size, void *object, void *value, int order) {
  __ompwave_access_atomically((struct access){object, size, .old = value});
}

LIBC void store(size_t size, void *object, void *value, int order) __asm__("__atomic_store");
void store(size_t size, void *object, void *value, int order) {
  __ompwave_access_atomically((struct access){object, size, .desired = value});
}

LIBC void exchange(size_t size, void *object, void *value, void *old,
                   int order) __asm__("__atomic_exchange");
void exchange(size_t size, void *object, void *value, void *old, int order) {
  __ompwave_access_atomically((struct access){object, size, .desired = value, .old = old});
}

LIBC bool compare_exchange(size_t size, void *object, void *expected, void *desired, int order,
                           int failure_order) __asm__("__atomic_compare_exchange");
bool compare_exchange(size_t size, void *object, void *expected, void *desired, int order,
                      int failure_order) {
  return __ompwave_access_atomically((struct access){object, size, expected, desired, expected});
}

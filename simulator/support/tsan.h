// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells ThreadSanitizer, in a program that has it, of the ordering that signals and queues give.
// The simulator itself is never instrumented: a kernel may race, and that is no fault of the host.
#ifndef SIMULATOR_TSAN_H
#define SIMULATOR_TSAN_H

#pragma GCC visibility push(default)
__attribute__((weak)) void __tsan_acquire(const volatile void *object);
__attribute__((weak)) void __tsan_release(const volatile void *object);
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char *file, int line);
#pragma GCC visibility pop

static inline void tsan_acquire(const volatile void *object) {
  if (__tsan_acquire)
    __tsan_acquire(object);
}

static inline void tsan_release(const volatile void *object) {
  if (__tsan_release)
    __tsan_release(object);
}

// The sanitizer would otherwise see the calling thread's memcpy, but not its atomics.
static inline void tsan_ignore_accesses(void) {
  if (AnnotateIgnoreWritesBegin)
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Messages, the simulator's own allocations, and time.
#include "support/basics.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

void say(const char *format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "simulator: %s\n", text);
}

static void *require(void *memory, size_t bytes) {
  if (!memory) {
    say("the host has no memory left for %zu bytes", bytes);
    abort();
  }
  return memory;
}

void *allocate(size_t bytes) { return require(calloc(1, MAX(bytes, 1)), bytes); }

void *reserve_zeros(size_t bytes) {
  void *memory =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return require(memory == MAP_FAILED ? NULL : memory, bytes);
}

uint64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

uint64_t now_ticks(void) { return now_ns() / NANOSECONDS_PER_TICK; }

void start_thread(void *(*body)(void *), const char *name) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  // A crash in a client's callback must still reach the client's handler.
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, body, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error) {
    say("cannot start a thread: %s", strerror(error));
    abort();
  }
  pthread_setname_np(thread, name);
  pthread_detach(thread);
}

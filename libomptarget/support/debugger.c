// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds out whether the process is traced, and stops one of its threads there.
#include "support/debugger.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool was_traced;
static atomic_bool has_stopped;

static bool is_traced(void) {
  static const char label[] = "\nTracerPid:\t";
  char status[1024] = "";
  int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  const char *line = read(file, status, sizeof status - 1) > 0 ? strstr(status, label) : NULL;
  close(file);
  return line && line[strlen(label)] != '0';
}

static void look_for_tracer(void) { was_traced = is_traced(); }

bool started_under_debugger(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, look_for_tracer);
  return was_traced;
}

static void note_stop(int signal) {
  (void)signal;
  has_stopped = true;
}

// It counts naps, since the clock runs on while the debugger holds the process.
static bool stop(pthread_t thread) {
  enum { NAPS = 200, NAP_NANOSECONDS = 5000000 };
  pthread_kill(thread, SIGABRT);
  for (int i = 0; i < NAPS && !has_stopped; i++)
    nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
  return has_stopped;
}

// A debugger would keep a SIGTRAP to itself, and nothing would tell that from a blocked signal.
// With a handler, a tracer that is no debugger sees the program end as it always does.
void stop_in_debugger(pthread_t thread) {
  if (!is_traced())
    return;
  unsigned seconds_left = alarm(0);
  sigaction(SIGABRT, &(struct sigaction){.sa_handler = note_stop, .sa_flags = SA_RESTART}, NULL);
  if (!stop(thread)) {
    sigset_t only_abort;
    sigemptyset(&only_abort);
    sigaddset(&only_abort, SIGABRT);
    pthread_sigmask(SIG_UNBLOCK, &only_abort, NULL);
    raise(SIGABRT);
  }
  alarm(seconds_left);
}

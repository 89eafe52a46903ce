// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the findings, and sees that they are printed however the program ends.
#include "checks/findings.h"

#include "ompwave/status.h"
#include "support/process_state.h"
#include "support/report.h"

#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TEXT = 4096 };

// A finding is the text that names it, so the two share a tree.
struct finding {
  bool is_reported;
  char text[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *texts;
static atomic_uint reported_count, count_in_kernels; // the first includes the second
static bool lacks_debug_information;
static void (*_Atomic conclusion)(bool is_whole_run);

void checks_lock(void) { pthread_mutex_lock(&lock); }

void checks_unlock(void) { pthread_mutex_unlock(&lock); }

void *checks_require(void *block) {
  if (!block) {
    fail("no host memory left for OMPWAVE_CHECK=maps, which keeps two copies of all mapped data");
    exit_with_failure(NULL);
  }
  return block;
}

void *checks_allocate(size_t size) { return checks_require(calloc(1, size)); }

static struct finding *owner_of(const char *text) {
  return (struct finding *)(text - offsetof(struct finding, text));
}

static int compare_texts(const void *left, const void *right) { return strcmp(left, right); }

const char *keep_text(const char *format, ...) {
  char text[LONGEST_TEXT];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  const char **node = (const char **)checks_require(tsearch(text, &texts, compare_texts));
  if (*node == text) {
    size_t size = strlen(text) + 1;
    struct finding *kept = checks_allocate(sizeof *kept + size);
    *node = memcpy(kept->text, text, size);
  }
  return *node;
}

struct finding *finding_for(const char *kind, const char *place, const char *name) {
  return owner_of(keep_text("%s\n%s\n%s", kind, place, name ? name : ""));
}

// A signal may have interrupted a use of stderr.
static void print_lines(const char *lines) {
  char text[2 * LONGEST_TEXT];
  size_t size = 0;
  for (const char *line = lines; *line && size < LONGEST_TEXT;) {
    int length = (int)strcspn(line, "\n");
    size += (size_t)snprintf(text + size, sizeof text - size, "ompwave: %s%.*s\n",
                             line == lines ? "" : "  ", length, line);
    line += length + (line[length] != '\0');
  }
  if (write(STDERR_FILENO, text, size < sizeof text ? size : sizeof text - 1) < 0)
    return; // the exit status still tells
}

void finding_report(struct finding *finding, const char *format, ...) {
  if (finding->is_reported)
    return;
  finding->is_reported = true;
  reported_count++;
  char lines[LONGEST_TEXT];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(lines, sizeof lines, format, arguments);
  va_end(arguments);
  print_lines(lines);
}

void findings_count_in_kernel(void) {
  count_in_kernels++;
  reported_count++;
}

void findings_advise_debug_information(void) { lacks_debug_information = true; }

// This very thread may hold the lock, or one that waits for a lost device.
static void conclude_once(bool is_whole_run) {
  void (*conclude)(bool) = atomic_exchange(&conclusion, NULL);
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += is_whole_run ? 10 : 1;
  if (!conclude || process_is_forked() || pthread_mutex_timedlock(&lock, &deadline) != 0)
    return;
  conclude(is_whole_run);
  unsigned count = reported_count;
  char summary[128];
  snprintf(summary, sizeof summary, "OMPWAVE_CHECK found %u mistake%s in %s%s", count,
           count == 1 ? "" : "s",
           !count_in_kernels           ? "maps"
           : count_in_kernels == count ? "kernels"
                                       : "maps and kernels",
           lacks_debug_information ? "; build with -g for names and lines" : "");
  if (count)
    print_lines(summary);
  pthread_mutex_unlock(&lock);
}

static int conclude_early(int exit_status) {
  conclude_once(false);
  return exit_status == 0 && reported_count && !process_is_forked() ? EXIT_FAILURE : exit_status;
}

// Stale data often ends in a failed assertion, a crash, or a loop that the user interrupts.
static void conclude_at_signal(int signal) {
  conclude_once(false);
  raise(signal);
}

void findings_start(void (*conclude)(bool is_whole_run)) {
  static const int fatal_signals[] = {SIGABRT, SIGFPE, SIGINT, SIGSEGV, SIGTERM};
  conclusion = conclude;
  set_last_word(conclude_early);
  for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
    struct sigaction action;
    if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      sigaction(fatal_signals[i],
                &(struct sigaction){.sa_handler = conclude_at_signal, .sa_flags = SA_RESETHAND},
                NULL);
  }
}

static void fail_at_exit(int exit_status, void *unused) {
  (void)unused;
  if (exit_status % 256 == 0)
    end_program(EXIT_FAILURE);
}

// A handler that is added now runs after every library's destructors.
void findings_end(void) {
  if (!conclusion)
    return;
  fflush(stdout);
  conclude_once(true);
  if (reported_count && on_exit(fail_at_exit, NULL) != 0)
    end_program(EXIT_FAILURE);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the environment, once.
#include "support/settings.h"

#include "ompwave/status.h"
#include "support/report.h"
#include "support/setting_values.h"

#include <inttypes.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct settings values = {.pool_threshold = UINT64_MAX};

// Job scripts clear a variable by setting it to nothing.
static const char *value_of(const char *name) {
  const char *text = getenv(name);
  size_t length = 0;
  if (text)
    trim_value(text, &length);
  return length > 0 ? text : NULL;
}

static void refuse(const char *name, const char *expected) {
  report("ignoring %s=\"%s\": expected %s", name, value_of(name), expected);
}

static void read_switch(const char *name, bool *on) {
  const char *text = value_of(name);
  if (text && !parse_switch(text, on))
    refuse(name, "true or false (or 1 or 0, on or off, yes or no)");
}

static void read_mask(const char *name, uint32_t *mask) {
  const char *text = value_of(name);
  if (text && !parse_mask(text, mask))
    refuse(name, "a 32-bit mask such as 17 or 0x11, or -1 for every bit");
}

static uint64_t read_size(const char *name, uint64_t limit, uint64_t unset) {
  const char *text = value_of(name);
  uint64_t size;
  if (!text)
    return unset;
  if (!parse_size(text, &size)) {
    refuse(name, "a size in bytes, such as 4096, 64K or 1.5G");
    return unset;
  }
  if (size > limit) {
    char expected[48];
    snprintf(expected, sizeof expected, "at most %" PRIu64 " bytes", limit);
    refuse(name, expected);
    return unset;
  }
  return size;
}

// The first word is the default.
static size_t read_word(const char *name, const char *const *words, const char *expected) {
  const char *text = value_of(name);
  size_t index = 0;
  if (text && !parse_word(text, words, &index))
    refuse(name, expected);
  return index;
}

static const char *read_path(const char *name) {
  const char *text = value_of(name);
  if (!text)
    return NULL;
  size_t length;
  text = trim_value(text, &length);
  return strndup(text, length);
}

// These are libomp's variables, and it reports bad values.
static uint32_t read_helper_threads(void) {
  const char *switch_text = value_of("LIBOMP_USE_HIDDEN_HELPER_TASK");
  const char *count_text = value_of("LIBOMP_NUM_HIDDEN_HELPER_THREADS");
  bool is_on = true;
  uint64_t count = DEFAULT_HELPER_THREADS;
  if (switch_text)
    parse_switch(switch_text, &is_on);
  if (count_text)
    parse_size(count_text, &count);
  if (!is_on)
    return 0;
  return count < MOST_HELPER_THREADS ? (uint32_t)count : MOST_HELPER_THREADS;
}

// A run that is not checked would pass for one that has no mistakes, so a wrong word is fatal.
static void read_checks(void) {
  static const char separators[] = ", \t\n\v\f\r";
  static const char *const words[] = {"all",  "races", "uninitialised", "uninitialized", "bounds",
                                      "maps", "0",     "off",           "none",          NULL};
  static const uint32_t meanings[sizeof words / sizeof *words] = {
      UINT32_MAX, CHECK_RACES, CHECK_UNINITIALISED, CHECK_UNINITIALISED, CHECK_BOUNDS, CHECK_MAPS};
  for (const char *text = value_of("OMPWAVE_CHECK"); text && *(text += strspn(text, separators));) {
    int length = (int)strcspn(text, separators);
    char word[32];
    snprintf(word, sizeof word, "%.*s", length, text);
    size_t index;
    if (!parse_word(word, words, &index)) {
      fail("OMPWAVE_CHECK has no check named \"%.*s\": expected all, or a list of races, "
           "uninitialised, bounds and maps",
           length, text);
      exit_with_failure(NULL);
    }
    values.checks |= meanings[index];
    values.named_checks |= index ? meanings[index] : 0;
    text += length;
  }
}

static void read_environment(void) {
  static const char *const policies[] = {[OFFLOAD_DEFAULT] = "default",
                                         [OFFLOAD_MANDATORY] = "mandatory",
                                         [OFFLOAD_DISABLED] = "disabled",
                                         NULL};
  static const char *const places[] = {
      [SMALL_MAPS_AUTO] = "auto", [SMALL_MAPS_DEVICE] = "device", [SMALL_MAPS_HOST] = "host", NULL};
  values.offload = read_word("OMP_TARGET_OFFLOAD", policies, "mandatory, disabled or default");
  values.small_maps = read_word("OMPWAVE_SMALL_MAPS", places, "auto, device or host");
  read_switch("OMP_CANCELLATION", &values.cancellation);
  read_switch("OMPX_APU_MAPS", &values.apu_maps);
  read_switch("OMPX_FORCE_SYNC_REGIONS", &values.synchronous_regions);
  values.stack_size = read_size("LIBOMPTARGET_STACK_SIZE", UINT64_MAX, 0);
  values.heap_size = read_size("LIBOMPTARGET_HEAP_SIZE", UINT64_MAX, 0);
  values.shared_memory_size = (uint32_t)read_size("LIBOMPTARGET_SHARED_MEMORY_SIZE", UINT32_MAX, 0);
  values.pool_threshold =
      read_size("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", UINT64_MAX, UINT64_MAX);
  read_mask("LIBOMPTARGET_DEVICE_RTL_DEBUG", &values.device_debug_kind);
  read_mask("LIBOMPTARGET_INFO", &values.info);
  read_switch("LIBOMPTARGET_KERNEL_TRACE", &values.kernel_trace);
  values.profile = read_path("LIBOMPTARGET_PROFILE");
  read_checks();
  read_switch("OMPWAVE_STATS", &values.stats);
  values.simulated = value_of("OMPWAVE_SIM") != NULL;
  values.helper_threads = read_helper_threads();
}

const struct settings *settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return &values;
}

int default_device_number(void) { return omp_get_default_device(); }

uint32_t default_team_count(void) { return (uint32_t)omp_get_max_teams(); }

uint32_t default_teams_thread_limit(void) { return (uint32_t)omp_get_teams_thread_limit(); }

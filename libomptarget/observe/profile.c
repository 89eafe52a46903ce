// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Writes LIBOMPTARGET_PROFILE's timeline in the Trace Event Format. Each device is a process there,
// and its regions lie on as many pairs of tracks as were in flight at once: one for the host's side
// and one for the device's.
//
// The format lets the closing bracket be missing, so the file of a program that crashes still
// opens.
#include "observe/profile.h"

#include "common/clock.h"
#include "support/report.h"
#include "support/source_location.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct lane {
  struct lane *next;
  int device;
  int host_track; // the device's track is the next one
  uint64_t busy_until;
};

static struct {
  pthread_mutex_t lock; // guards the rest
  FILE *file;
  char *path;
  _Atomic pid_t writer; // 0 if there is no file; a forked child leaves its parent's alone
  uint64_t origin;
  const char *separator;
  struct lane *lanes;
} profile = {.lock = PTHREAD_MUTEX_INITIALIZER};

#define write_text(...) fprintf(profile.file, __VA_ARGS__)

// The length of the UTF-8 sequence at `text`, or 0 if it is none.
static size_t sequence_length(const unsigned char *text, size_t size) {
  if (*text < 0x80)
    return 1;
  if (*text < 0xc2 || *text > 0xf4)
    return 0;
  size_t length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
  for (size_t i = 1; i < length; i++)
    if (i == size || (text[i] & 0xc0) != 0x80)
      return 0;
  return length;
}

// The inside of a JSON string. A file's name need not be UTF-8; a stray byte is taken as Latin-1.
static void write_escaped(const char *text, size_t size) {
  const unsigned char *bytes = (const unsigned char *)text;
  for (size_t i = 0, length; i < size; i += length) {
    length = sequence_length(bytes + i, size - i);
    if (length == 0 || bytes[i] < ' ' || bytes[i] == '"' || bytes[i] == '\\') {
      write_text("\\u%04x", bytes[i]);
      length = 1;
    } else {
      fwrite(bytes + i, 1, length, profile.file);
    }
  }
}

static void write_string(const char *text) { write_escaped(text, strlen(text)); }

// In microseconds, and not through %f, whose decimal point follows the program's locale.
static void write_time(const char *key, uint64_t nanoseconds) {
  write_text("\"%s\":%" PRIu64 ".%03" PRIu64 ",", key, nanoseconds / 1000, nanoseconds % 1000);
}

// Process 0 means the idle task to Perfetto.
static void begin_event(char phase, int device, int track) {
  write_text("%s{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,", profile.separator, phase, device + 1,
             track);
  profile.separator = ",\n";
}

// Leaves the name open.
static void begin_slice(int device, int track, struct work_times times, const char *category,
                        const char *name) {
  begin_event('X', device, track);
  write_time("ts", times.start > profile.origin ? times.start - profile.origin : 0);
  write_time("dur", times.end > times.start ? times.end - times.start : 0);
  write_text("\"cat\":\"%s\",\"name\":\"", category);
  write_string(name);
}

static void name_track(int device, int track, const char *name) {
  begin_event('M', device, track);
  write_text("\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}", name);
}

// Slices on a track must nest, so a region goes on the device's first lane that was free for it.
static int host_track_for(const struct observed_region *region) {
  int device = region->facts.device, last_track = 0;
  struct lane **link = &profile.lanes;
  for (; *link; link = &(*link)->next) {
    if ((*link)->device == device && (*link)->busy_until <= region->times.start)
      break;
    last_track = (*link)->host_track + 1;
  }
  int track = *link ? (*link)->host_track : last_track + 1;
  if (!*link) {
    name_track(device, track, "host");
    name_track(device, track + 1, "device");
    *link = calloc(1, sizeof **link);
  }
  if (*link)
    **link = (struct lane){(*link)->next, device, track, region->times.end};
  return track;
}

static void write_region(const struct observed_region *region, int track) {
  struct source_location at = construct_location(region->facts.location);
  begin_slice(region->facts.device, track, region->times, "region", region_name(&region->facts));
  if (at.line > 0) {
    write_text(" ");
    write_escaped(at.file, (size_t)at.file_length);
    write_text(":%d", at.line);
  }
  write_text("\",\"args\":{\"thread\":%d,\"nowait\":%s}}", region->thread,
             region->facts.nowait ? "true" : "false");
}

static void write_operation(const struct observed_operation *operation, int host_track) {
  int device = operation->region->facts.device;
  int track = operation->device_times.end ? host_track + 1 : host_track;
  if (operation->is_launch) {
    begin_slice(device, track, best_times(operation), "kernel", operation->kernel.name);
    write_text("\",\"args\":{\"teams\":%" PRIu64 ",\"threads\":%" PRIu64 "}}",
               operation->kernel.teams, operation->kernel.threads);
    return;
  }
  struct source_location variable = variable_location(operation->data.name);
  begin_slice(device, track, best_times(operation), "data", data_kind_name(operation->data.kind));
  if (variable.name_length > 0) {
    write_text(": ");
    write_escaped(variable.name, (size_t)variable.name_length);
  }
  write_text("\",\"args\":{\"bytes\":%zu}}", operation->data.size);
}

static void report_unwritable(const char *path) {
  report("cannot write LIBOMPTARGET_PROFILE's file \"%s\": %s", path, strerror(errno));
}

static bool begin_writing(void) {
  if (!profile_listens())
    return false;
  pthread_mutex_lock(&profile.lock);
  if (profile.file)
    return true;
  pthread_mutex_unlock(&profile.lock);
  return false;
}

// Each flush is checked, so closing has nothing left to fail on.
static void end_writing(bool is_last) {
  bool failed = fflush(profile.file) != 0;
  if (failed)
    report_unwritable(profile.path);
  if (failed || is_last) {
    fclose(profile.file);
    profile.file = NULL;
    profile.writer = 0;
  }
  pthread_mutex_unlock(&profile.lock);
}

// "%p" stands for the process id, so that each MPI rank can have a file.
static char *expand_path(const char *pattern) {
  const char *mark = strstr(pattern, "%p");
  if (!mark)
    return strdup(pattern);
  char *path;
  int length = asprintf(&path, "%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + 2);
  return length < 0 ? NULL : path;
}

void profile_open(const char *pattern) {
  profile.path = expand_path(pattern);
  profile.file = profile.path ? fopen(profile.path, "we") : NULL;
  if (!profile.file) {
    report_unwritable(pattern);
    return;
  }
  profile.origin = monotonic_nanoseconds();
  profile.separator = "\n";
  profile.writer = getpid();
  pthread_mutex_lock(&profile.lock);
  write_text("[");
  end_writing(false);
}

void profile_close(void) {
  if (!begin_writing())
    return;
  write_text("\n]\n");
  end_writing(true);
}

bool profile_listens(void) { return profile.writer != 0 && profile.writer == getpid(); }

void profile_device(int device, const struct device_properties *properties) {
  if (!begin_writing())
    return;
  begin_event('M', device, 0);
  write_text("\"name\":\"process_name\",\"args\":{\"name\":\"device %d: ", device);
  write_string(properties->name);
  write_text("\"}}");
  end_writing(false);
}

void profile_region(const struct observed_region *region) {
  if (!begin_writing())
    return;
  int track = host_track_for(region);
  write_region(region, track);
  const struct observed_operation *operation;
  STAILQ_FOREACH(operation, &region->operations, next) { write_operation(operation, track); }
  end_writing(false);
}

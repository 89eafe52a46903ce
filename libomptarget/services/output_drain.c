// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's end of the output ring (output_layout.h).
#include "services/output_drain.h"

#include "common/clock.h"
#include "services/output_format.h"

#include <pthread.h>
#include <sched.h>
#include <search.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// No driver lets a kernel wake a host thread portably, so the thread polls: it naps for a fraction
// of the time since the last output, and not at all while a kernel may be waiting for its answer.
enum { SPIN_NANOSECONDS = 100000, NAP_FRACTION = 4, MAX_NAP_NANOSECONDS = 20000000 };

struct unfinished_record {
  uint32_t id;
  size_t size, capacity;
  unsigned char *bytes;
};

struct output_drain {
  struct output_ring *ring;
  pthread_t thread;
  atomic_bool is_draining;
  _Atomic uint64_t taken_count;
  pthread_mutex_t lock; // guards the rest
  uint64_t last_output; // when
  uint64_t consumed;
  bool is_taken[OUTPUT_SLOTS];  // slots at or after `consumed` that are done with
  uint64_t ready[OUTPUT_SLOTS]; // the tickets of one pass
  void *unfinished;             // a tsearch tree
};

static int compare_records(const void *left, const void *right) {
  uint32_t a = ((const struct unfinished_record *)left)->id;
  uint32_t b = ((const struct unfinished_record *)right)->id;
  return (a > b) - (a < b);
}

static void free_record(void *record) {
  free(((struct unfinished_record *)record)->bytes);
  free(record);
}

static struct unfinished_record *find_or_add_record(struct output_drain *drain, uint32_t id) {
  struct unfinished_record *fresh = calloc(1, sizeof *fresh);
  if (!fresh)
    return NULL;
  fresh->id = id;
  struct unfinished_record **node = tsearch(fresh, &drain->unfinished, compare_records);
  if (!node || *node != fresh)
    free(fresh);
  return node ? *node : NULL;
}

static bool append_piece(struct unfinished_record *record, const struct output_piece *piece) {
  if (record->size + OUTPUT_SLOT_BYTES > record->capacity) {
    size_t capacity = 2 * record->size + OUTPUT_SLOT_BYTES;
    unsigned char *bytes = realloc(record->bytes, capacity);
    if (!bytes)
      return false;
    record->bytes = bytes;
    record->capacity = capacity;
  }
  memcpy(record->bytes + record->size, piece->bytes, OUTPUT_SLOT_BYTES);
  record->size += piece->size < OUTPUT_SLOT_BYTES ? piece->size : OUTPUT_SLOT_BYTES;
  return true;
}

// Returns what printf does.
static int refuse(const char *cause) {
  fflush(stdout);
  fprintf(stderr, "ompwave: a printf on the device printed nothing: %s\n", cause);
  return -1;
}

static int write_record(const struct unfinished_record *record, FILE *stream) {
  char *text = NULL;
  size_t length = 0;
  if (format_record(record->bytes, record->size, &text, &length) != STATUS_OK)
    return refuse(failure_message());
  if (stream != stdout)
    fflush(stdout); // the two may lead to one file
  // One call, so that no host thread's output can come between.
  bool is_written = fwrite(text, 1, length, stream) == length;
  free(text);
  return is_written && length <= INT32_MAX ? (int)length : -1;
}

static int take_piece(struct output_drain *drain, const struct output_piece *piece) {
  struct unfinished_record *record = find_or_add_record(drain, piece->record);
  if (!record || !append_piece(record, piece))
    return refuse("the host is out of memory");
  if (!piece->is_last)
    return 0;
  int result = write_record(record, piece->stream == OUTPUT_STDERR ? stderr : stdout);
  tdelete(record, &drain->unfinished, compare_records);
  free_record(record);
  return result;
}

static void take_slot(struct output_drain *drain, uint64_t ticket) {
  struct output_ring *ring = drain->ring;
  struct output_piece piece = ring->slots[ticket % OUTPUT_SLOTS].piece;
  uint64_t result = (ticket + 1) << 32 | (uint32_t)take_piece(drain, &piece);
  __atomic_store_n(&ring->results[ticket % OUTPUT_RESULTS], result, __ATOMIC_RELAXED);

  drain->taken_count++;
  drain->is_taken[ticket % OUTPUT_SLOTS] = true;
  for (; drain->is_taken[drain->consumed % OUTPUT_SLOTS]; drain->consumed++)
    drain->is_taken[drain->consumed % OUTPUT_SLOTS] = false;
}

// A slot that another kernel has yet to fill, or that a fault left empty, must not hold back those
// after it. Looking from the last ticket down keeps the order all the same: whatever was printed
// before a slot that is seen full has a lower ticket, and will be seen full too.
static void take_ready_slots(struct output_drain *drain) {
  struct output_ring *ring = drain->ring;
  size_t count = 0;
  for (uint64_t ticket = drain->consumed + OUTPUT_SLOTS; ticket-- > drain->consumed;)
    if (__atomic_load_n(&ring->slots[ticket % OUTPUT_SLOTS].tag, __ATOMIC_ACQUIRE) == ticket + 1 &&
        !drain->is_taken[ticket % OUTPUT_SLOTS])
      drain->ready[count++] = ticket;
  while (count > 0)
    take_slot(drain, drain->ready[--count]);
  __atomic_store_n(&ring->consumed, drain->consumed, __ATOMIC_RELEASE);
}

static bool has_news(const struct output_drain *drain) {
  return __atomic_load_n(&drain->ring->news, __ATOMIC_SEQ_CST) != 0;
}

// With the lock held.
static void drain_ring(struct output_drain *drain) {
  if (!has_news(drain))
    return;
  drain->is_draining = true;
  __atomic_exchange_n(&drain->ring->news, 0, __ATOMIC_SEQ_CST);
  take_ready_slots(drain);
  fflush(stdout);
  drain->last_output = monotonic_nanoseconds();
  drain->is_draining = false;
}

static void pause_polling(uint64_t idle) {
  uint64_t nap = idle / NAP_FRACTION;
  if (idle < SPIN_NANOSECONDS)
    sched_yield();
  else
    nanosleep(&(struct timespec){0, nap < MAX_NAP_NANOSECONDS ? (long)nap : MAX_NAP_NANOSECONDS},
              NULL);
}

static _Noreturn void *poll_ring(void *argument) {
  struct output_drain *drain = argument;
  for (;;) {
    pthread_mutex_lock(&drain->lock);
    drain_ring(drain);
    uint64_t idle = monotonic_nanoseconds() - drain->last_output;
    pthread_mutex_unlock(&drain->lock);
    pause_polling(idle);
  }
}

enum status output_drain_start(struct output_ring *ring, struct output_drain **drain) {
  struct output_drain *fresh = malloc(sizeof *fresh);
  if (!fresh)
    return out_of_host_memory();
  *fresh = (struct output_drain){
      .ring = ring, .lock = PTHREAD_MUTEX_INITIALIZER, .last_output = monotonic_nanoseconds()};
  int error = pthread_create(&fresh->thread, NULL, poll_ring, fresh);
  if (error) {
    free(fresh);
    return fail("cannot start a thread: %s", strerror(error));
  }
  *drain = fresh;
  return STATUS_OK;
}

uint64_t output_drain_count(const struct output_drain *drain) { return drain->taken_count; }

void output_drain_flush(struct output_drain *drain) {
  // In this order: whoever clears the news has said before that it is draining.
  if (!has_news(drain) && !drain->is_draining)
    return;
  pthread_mutex_lock(&drain->lock);
  drain_ring(drain);
  pthread_mutex_unlock(&drain->lock);
}

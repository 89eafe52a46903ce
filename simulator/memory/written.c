// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One byte for each dword of the hidden zone. Pages of it that are never touched cost nothing.
#include "memory/written.h"

#include "machine/machine.h"
#include "memory/zones.h"

#include <pthread.h>
#include <sys/mman.h>

static uint8_t *states;

static void reserve(void) { states = reserve_zeros(ZONE_BYTES / 4 + PAGE_BYTES); }

uint8_t *written_state(uint64_t address) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!(machine.checks & CHECK_UNINITIALISED) || zone_of(address) != ZONE_HIDDEN)
    return NULL;
  pthread_once(&once, reserve);
  return &states[(address - zone_start(ZONE_HIDDEN)) / 4];
}

static size_t dwords_touched(uint64_t address, uint64_t bytes) {
  return howmany(address % 4 + bytes, 4);
}

void written_mark(uint64_t address, uint64_t bytes) {
  uint8_t *first = written_state(address);
  if (first)
    memset(first, WRITTEN, dwords_touched(address, bytes));
}

void written_forget(uint64_t address, uint64_t bytes) {
  uint8_t *first = written_state(address);
  if (!first)
    return;
  uint8_t *end = first + dwords_touched(address, bytes);
  uint8_t *pages = as_pointer(roundup(as_address(first), PAGE_BYTES));
  size_t whole = pages < end ? (size_t)(end - pages) / PAGE_BYTES * PAGE_BYTES : 0;
  if (whole && !madvise(pages, whole, MADV_DONTNEED)) {
    memset(first, NEVER_WRITTEN, (size_t)(pages - first));
    first = pages + whole;
  }
  memset(first, NEVER_WRITTEN, (size_t)(end - first));
}

void written_copy(uint64_t to, uint64_t from, uint64_t bytes) {
  if (written_state(to) && written_state(from) && (to | from | bytes) % 4 == 0)
    memmove(written_state(to), written_state(from), bytes / 4);
  else
    written_mark(to, bytes);
}

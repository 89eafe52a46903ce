// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A tree of the devices' ranges, with bounds that spare most searches.
#include "support/device_ranges.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

struct span {
  uintptr_t start, end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the tree, and moving the bounds
static void *spans;
static _Atomic uintptr_t lowest = UINTPTR_MAX, highest;

// Spans that overlap are equal.
static int compare_spans(const void *left, const void *right) {
  const struct span *a = left, *b = right;
  return (a->start >= b->end) - (a->end <= b->start);
}

static struct span *find_span(const void *address) {
  struct span key = {(uintptr_t)address, (uintptr_t)address + 1};
  struct span **node = (struct span **)tfind(&key, &spans, compare_spans);
  return node ? *node : NULL;
}

void device_range_add(const void *start, size_t size) {
  struct span *span = size ? malloc(sizeof *span) : NULL;
  if (!span)
    return;
  *span = (struct span){(uintptr_t)start, (uintptr_t)start + size};
  pthread_mutex_lock(&lock);
  if (span->start < lowest)
    lowest = span->start;
  if (span->end > highest)
    highest = span->end;
  struct span **node = (struct span **)tsearch(span, &spans, compare_spans);
  if (!node || *node != span)
    free(span);
  pthread_mutex_unlock(&lock);
}

void device_range_remove(const void *start) {
  pthread_mutex_lock(&lock);
  struct span *span = find_span(start);
  if (span)
    tdelete(span, &spans, compare_spans);
  pthread_mutex_unlock(&lock);
  free(span);
}

bool is_in_device_range(const void *address) {
  if ((uintptr_t)address < lowest || (uintptr_t)address >= highest)
    return false;
  pthread_mutex_lock(&lock);
  bool is_inside = find_span(address) != NULL;
  pthread_mutex_unlock(&lock);
  return is_inside;
}

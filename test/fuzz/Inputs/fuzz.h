// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the libFuzzer targets share. The sanitizers catch most faults; `require` states the rest.
#include "ompwave/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline void require(bool condition) {
  if (!condition)
    abort();
}

static inline bool lies_in(const void *part, size_t part_size, const void *whole, size_t size) {
  size_t offset = (uintptr_t)part - (uintptr_t)whole;
  return offset <= size && part_size <= size - offset;
}

// Gives whether the input was taken. A refusal must leave a message.
static inline bool taken(enum status status) {
  require(status == STATUS_OK || strlen(failure_message()) > 0);
  fail("%s", "");
  return status == STATUS_OK;
}

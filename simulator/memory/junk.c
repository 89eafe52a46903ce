// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Junk, copied from one page or mapped privately from one file.
#include "memory/junk.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Every byte has these bits, which land in a float's or a double's exponent.
enum { FIXED_MASK = 0x70, FIXED_BITS = 0x60 };

enum { MIN_TILE_BYTES = 1 << 20 };

static uint8_t page[PAGE_BYTES];

static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;     // guarded by file_lock
static size_t file_bytes; // likewise

__attribute__((constructor)) static void make_page(void) {
  uint32_t state = 1;
  for (size_t i = 0; i < sizeof page; i++) {
    state = state * 1664525 + 1013904223;
    page[i] = (uint8_t)((state >> 24 & ~FIXED_MASK) | FIXED_BITS);
  }
}

void junk_fill(void *memory, size_t bytes) {
  for (size_t done = 0; done < bytes; done += sizeof page)
    memcpy((uint8_t *)memory + done, page, MIN(sizeof page, bytes - done));
}

static bool grow_file(size_t bytes) {
  pthread_mutex_lock(&file_lock);
  if (file < 0)
    file = memfd_create("simulator-junk", MFD_CLOEXEC);
  while (file_bytes < bytes && pwrite(file, page, sizeof page, (off_t)file_bytes) == sizeof page)
    file_bytes += sizeof page;
  bool grown = file_bytes >= bytes;
  pthread_mutex_unlock(&file_lock);
  return grown;
}

bool junk_map(void *pages, size_t bytes, size_t max_tiles) {
  size_t tile = MAX(MIN_TILE_BYTES, roundup(bytes / max_tiles, PAGE_BYTES));
  if (!grow_file(MIN(tile, bytes)))
    return false;
  for (size_t done = 0; done < bytes; done += tile)
    if (mmap((uint8_t *)pages + done, MIN(tile, bytes - done), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED)
      return false;
  return true;
}

bool junk_resembles(uint64_t address) {
  const uint64_t top_bytes = UINT64_C(0x0101010000000000);
  return (address & FIXED_MASK * top_bytes) == FIXED_BITS * top_bytes;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One reservation holds the hidden zone, the visible zone, then the hidden zone's storage.
#include "memory/zones.h"

#include "memory/junk.h"

#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// The low half of each address is then the same in every run.
#define ZONE_ALIGNMENT (UINT64_C(1) << 32)

enum { LAZY_JUNK_BYTES = 256 << 10, MAX_JUNK_TILES = 2048 };
enum { ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static uint64_t base;

static bool map_anew(void *pages, uint64_t bytes, int protection) {
  return mmap(pages, bytes, protection, ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED &&
         !madvise(pages, bytes, MADV_DONTDUMP);
}

bool zones_reserve(void) {
  if (base)
    return true;
  uint64_t bytes = 3 * ZONE_BYTES + ZONE_ALIGNMENT;
  void *space = mmap(NULL, bytes, PROT_NONE, ANONYMOUS, -1, 0);
  uint64_t start = roundup(as_address(space), ZONE_ALIGNMENT);
  if (space == MAP_FAILED ||
      !map_anew(as_pointer(start + ZONE_BYTES), 2 * ZONE_BYTES, PROT_READ | PROT_WRITE)) {
    say("cannot reserve %u GiB of address space (see ulimit -v and vm.overcommit_memory): %s",
        (unsigned)(bytes >> 30), strerror(errno));
    return false;
  }
  base = start;
  return true;
}

uint64_t zone_start(zone which) { return base + which * ZONE_BYTES; }

zone zone_of(uint64_t address) {
  return base ? (zone)MIN((address - base) / ZONE_BYTES, ZONE_NONE) : ZONE_NONE;
}

uint8_t *zone_storage(uint64_t address) {
  return as_pointer(zone_of(address) == ZONE_HIDDEN ? address + 2 * ZONE_BYTES : address);
}

bool zone_commit(uint64_t address, uint64_t bytes) {
  if (bytes < LAZY_JUNK_BYTES) {
    junk_fill(zone_storage(address), bytes);
    return true;
  }
  if (junk_map(zone_storage(address), bytes, MAX_JUNK_TILES))
    return true;
  zone_release(address, bytes);
  return false;
}

void zone_release(uint64_t address, uint64_t bytes) {
  if (bytes < LAZY_JUNK_BYTES)
    madvise(zone_storage(address), bytes, MADV_DONTNEED);
  else
    map_anew(zone_storage(address), bytes, PROT_READ | PROT_WRITE);
}

static void *first_page(uint64_t address) { return as_pointer(address - address % PAGE_BYTES); }

bool zone_expose_code(uint64_t address, uint64_t bytes) {
  if (zone_of(address) != ZONE_HIDDEN)
    return true;
  if (!map_anew(first_page(address), address % PAGE_BYTES + bytes, PROT_READ | PROT_WRITE))
    return false;
  memcpy(as_pointer(address), zone_storage(address), bytes);
  return true;
}

void zone_hide_code(uint64_t address, uint64_t bytes) {
  if (zone_of(address) == ZONE_HIDDEN)
    map_anew(first_page(address), address % PAGE_BYTES + bytes, PROT_NONE);
}

// Two harmless futex operations: one reads a word, the other adds zero to it atomically.
// Both give EFAULT where an instruction would crash.
bool host_page_allows(uint64_t address, bool write) {
  uint32_t unused = 0;
  void *word = as_pointer(address & ~UINT64_C(3));
  if (write)
    return syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, NULL, word,
                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
  return syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, NULL, &unused, 0) >= 0 ||
         errno == EAGAIN;
}

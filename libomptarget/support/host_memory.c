// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Has the system touch memory, since it answers a bad address with an error and not with a signal.
#include "support/host_memory.h"

#include "support/device_ranges.h"
#include "support/process_state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Containers may forbid process_vm_readv, and it refuses memory that a driver has mapped. The
// sanitizers would object to `write`.
bool read_host_memory(void *to, const void *from, size_t size) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return false;
  size_t done = 0;
  for (long piece; done < size; done += (size_t)piece) {
    piece = syscall(SYS_write, ends[1], (const char *)from + done, size - done);
    if (piece <= 0 || read(ends[0], (char *)to + done, (size_t)piece) != piece)
      break;
  }
  close(ends[0]);
  close(ends[1]);
  return done == size;
}

bool is_device_only(const void *address) {
  return !process_is_forked() && is_in_device_range(address) &&
         !read_host_memory(&(char){0}, address, 1);
}

bool is_address(uint64_t word) {
  if (word <= UINT32_MAX || word >> 48)
    return false;
  uint64_t page_size = (uint64_t)getpagesize();
  return msync((void *)(uintptr_t)(word - word % page_size), 1, MS_ASYNC) == 0;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Messages, the simulator's own allocations, and time.
#ifndef SIMULATOR_BASICS_H
#define SIMULATOR_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
#define FOREVER UINT64_MAX

enum { PAGE_BYTES = 4096, NANOSECONDS_PER_TICK = 10 };

// Prints one line on standard error.
PRINTF_LIKE(1) void say(const char *format, ...);

// Zeroed memory. Ends the process if there is none.
void *allocate(size_t bytes);
// The same for a large array of which little is used. It is never freed.
void *reserve_zeros(size_t bytes);

uint64_t now_ns(void);
// The GPU's constant clock, of 100 MHz.
uint64_t now_ticks(void);

// Starts a detached thread that takes none of the program's signals.
void start_thread(void *(*body)(void *), const char *name);

// Device addresses and HSA handles are integers that hold pointers.
static inline void *as_pointer(uint64_t address) { return (void *)(uintptr_t)address; }

static inline uint64_t as_address(const volatile void *pointer) { return (uintptr_t)pointer; }

#endif

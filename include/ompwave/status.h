// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How host code fails: a function returns a status and leaves a message that names the cause in
// thread-local storage. Callers may add context, and one place in libomptarget prints it.
#ifndef OMPWAVE_STATUS_H
#define OMPWAVE_STATUS_H

enum status {
  STATUS_OK = 0,
  STATUS_ERROR,
  STATUS_NO_MEMORY,    // the caller may give memory back and try again
  STATUS_DEVICE_FAULT, // a kernel faulted or trapped: the device is lost
};

// Sets this thread's message and returns `status`.
enum status fail_with(enum status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define fail(...) fail_with(STATUS_ERROR, __VA_ARGS__)

static inline enum status out_of_host_memory(void) {
  return fail_with(STATUS_NO_MEMORY, "the host is out of memory");
}

// Puts "context: " before this thread's message and returns `status`.
enum status add_context(enum status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// This thread's message, valid until its next failure.
const char *failure_message(void);

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                  \
  do {                                                                                             \
    enum status try_status = (call);                                                               \
    if (try_status != STATUS_OK)                                                                   \
      return try_status;                                                                           \
  } while (0)

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The thread that calls the client back.
#include "hsa/callbacks.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

// A signal's handler, or with no signal a function to call once.
typedef struct call {
  signal_object *signal;
  hsa_signal_condition_t condition;
  hsa_signal_value_t compare;
  hsa_amd_signal_handler handler;
  void (*function)(void *);
  void *argument;
  TAILQ_ENTRY(call) link;
} call;

typedef struct system_handler {
  hsa_amd_system_event_callback_t function;
  void *data;
  struct system_handler *next;
} system_handler;

// Guards all below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, call) calls = TAILQ_HEAD_INITIALIZER(calls);
static const signal_object *signal_in_handler; // null once that signal is destroyed
static system_handler *system_handlers;
static bool thread_started;

static call *take_due_call(hsa_signal_value_t *value) {
  call *each;
  TAILQ_FOREACH(each, &calls, link) {
    *value = each->signal ? signal_watch(each->signal) : 0;
    if (!each->signal || signal_satisfies(*value, each->condition, each->compare)) {
      TAILQ_REMOVE(&calls, each, link);
      break;
    }
  }
  return each;
}

static void make_call(call *due, hsa_signal_value_t value) {
  signal_in_handler = due->signal;
  pthread_mutex_unlock(&lock);
  bool again = false;
  if (due->signal)
    again = due->handler(value, due->argument);
  else
    due->function(due->argument);
  pthread_mutex_lock(&lock);
  if (again && signal_in_handler)
    TAILQ_INSERT_TAIL(&calls, due, link);
  else
    free(due);
}

static void *serve(void *unused) {
  pthread_mutex_lock(&lock);
  for (;;) {
    uint32_t sample = event_sample(EVENT_WATCHED);
    hsa_signal_value_t value;
    call *due = take_due_call(&value);
    if (due) {
      make_call(due, value);
      continue;
    }
    uint64_t timeout = TAILQ_EMPTY(&calls) ? FOREVER : SIGNAL_POLL_NS;
    pthread_mutex_unlock(&lock);
    event_wait(EVENT_WATCHED, sample, timeout);
    pthread_mutex_lock(&lock);
  }
  return unused;
}

static void add(call wanted) {
  call *added = allocate(sizeof *added);
  *added = wanted;
  pthread_mutex_lock(&lock);
  TAILQ_INSERT_TAIL(&calls, added, link);
  if (!thread_started)
    start_thread(serve, "sim-callbacks");
  thread_started = true;
  pthread_mutex_unlock(&lock);
  event_notify_all(EVENT_WATCHED);
}

void callbacks_add_signal_handler(signal_object *signal, hsa_signal_condition_t condition,
                                  hsa_signal_value_t compare, hsa_amd_signal_handler handler,
                                  void *argument) {
  add((call){signal, condition, compare, handler, .argument = argument});
}

void callbacks_add_function(void (*function)(void *), void *argument) {
  add((call){.function = function, .argument = argument});
}

void callbacks_forget_signal(const signal_object *signal) {
  pthread_mutex_lock(&lock);
  if (signal_in_handler == signal)
    signal_in_handler = NULL;
  for (call *each = TAILQ_FIRST(&calls), *next; each; each = next) {
    next = TAILQ_NEXT(each, link);
    if (each->signal == signal) {
      TAILQ_REMOVE(&calls, each, link);
      free(each);
    }
  }
  pthread_mutex_unlock(&lock);
}

void callbacks_add_system_handler(hsa_amd_system_event_callback_t handler, void *data) {
  system_handler *added = allocate(sizeof *added);
  *added = (system_handler){handler, data, NULL};
  pthread_mutex_lock(&lock);
  system_handler **end = &system_handlers;
  while (*end)
    end = &(*end)->next;
  *end = added;
  pthread_mutex_unlock(&lock);
}

void callbacks_forget_system_handlers(void) {
  pthread_mutex_lock(&lock);
  for (system_handler *first; (first = system_handlers); free(first))
    system_handlers = first->next;
  pthread_mutex_unlock(&lock);
}

typedef struct {
  queue_error_callback callback;
  hsa_status_t status;
  hsa_queue_t *source;
  void *data;
} queue_error;

static void deliver_queue_error(void *argument) {
  queue_error error = *(queue_error *)argument;
  free(argument);
  if (!error.callback) {
    const char *text;
    hsa_status_string(error.status, &text);
    say("a queue with no error callback was stopped by %s", text);
    abort();
  }
  error.callback(error.status, error.source, error.data);
}

void callbacks_raise_queue_error(queue_error_callback callback, hsa_status_t status,
                                 hsa_queue_t *source, void *data) {
  queue_error *error = allocate(sizeof *error);
  *error = (queue_error){callback, status, source, data};
  callbacks_add_function(deliver_queue_error, error);
}

// A copy, since the handlers run unlocked and may change the list.
static bool get_system_handler(unsigned index, system_handler *found) {
  pthread_mutex_lock(&lock);
  const system_handler *each = system_handlers;
  for (; each && index; index--)
    each = each->next;
  if (each)
    *found = *each;
  pthread_mutex_unlock(&lock);
  return each;
}

static void deliver_memory_fault(void *argument) {
  hsa_amd_event_t fault = *(hsa_amd_event_t *)argument;
  free(argument);
  bool handled = false;
  system_handler handler;
  for (unsigned i = 0; get_system_handler(i, &handler); i++)
    handled |= handler.function(&fault, handler.data) == HSA_STATUS_SUCCESS;
  if (!handled) {
    say("no system event handler took the memory fault at %#" PRIx64,
        fault.memory_fault.virtual_address);
    abort();
  }
}

void callbacks_raise_memory_fault(const agent *gpu, uint64_t page, uint32_t reasons) {
  hsa_amd_event_t *fault = allocate(sizeof *fault);
  *fault = (hsa_amd_event_t){.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT,
                             .memory_fault = {agent_handle(gpu), page, reasons}};
  callbacks_add_function(deliver_memory_fault, fault);
}

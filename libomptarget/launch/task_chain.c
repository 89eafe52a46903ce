// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the chains that tasks can still join.
#include "launch/task_chain.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

// Beyond this the oldest chain is closed, which costs only speed.
enum { MOST_OPEN_CHAINS = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards these and every chain
static struct chain *open_chains[MOST_OPEN_CHAINS];      // oldest first
static atomic_int open_count;

bool any_chain_is_open(void) { return open_count > 0; }

static void close_at(int index) {
  open_count--;
  for (; index < open_count; index++)
    open_chains[index] = open_chains[index + 1];
}

// libomp takes the first and the last address for omp_all_memory.
static bool is_one_item(const struct dependence *dependence) {
  return dependence->address != 0 && dependence->address != UINTPTR_MAX &&
         !(dependence->kind & DEPEND_ALL_MEMORY);
}

static bool comes_after(const struct submission *submission, const struct chain *chain) {
  for (int32_t i = 0; i < submission->count; i++) {
    const struct dependence *later = &submission->dependences[i];
    for (int32_t k = 0; k < chain->count; k++) {
      const struct dependence *earlier = &chain->dependences[k];
      if (!is_one_item(later) ||
          (later->address == earlier->address && (later->kind | earlier->kind) != DEPEND_IN))
        return true;
    }
  }
  return false;
}

// Whether the list has the item, with an `out` if it has one.
static bool has_dependence(const struct dependence *list, int32_t count,
                           const struct dependence *wanted) {
  for (int32_t i = 0; i < count; i++)
    if (list[i].address == wanted->address &&
        (list[i].kind & DEPEND_OUT || !(wanted->kind & DEPEND_OUT)))
      return true;
  return false;
}

static bool can_be_chained(const struct submission *submission) {
  if (submission->count > MOST_CHAIN_DEPENDENCES)
    return false;
  unsigned kinds = 0;
  for (int32_t i = 0; i < submission->count; i++) {
    if (!is_one_item(&submission->dependences[i]))
      return false;
    kinds |= submission->dependences[i].kind;
  }
  return kinds & DEPEND_OUT && !(kinds & ~(DEPEND_IN | DEPEND_OUT));
}

// The members run with the first task's ICVs, of which a device construct reads one.
static bool continues(const struct submission *submission, const struct chain *chain) {
  if (!can_be_chained(submission) || submission->default_device != chain->default_device)
    return false;
  for (int32_t i = 0; i < submission->count; i++)
    if (!has_dependence(chain->dependences, chain->count, &submission->dependences[i]))
      return false;
  for (int32_t i = 0; i < chain->count; i++)
    if (!has_dependence(submission->dependences, submission->count, &chain->dependences[i]))
      return false;
  return true;
}

// None of a parent's open chains comes after another, so neither does a task that joins one.
bool chain_join(const struct submission *submission, struct chain_member *member) {
  bool has_joined = false;
  pthread_mutex_lock(&lock);
  for (int i = open_count - 1; i >= 0 && !has_joined; i--) {
    struct chain *chain = open_chains[i];
    if (chain->parent != submission->parent || !comes_after(submission, chain))
      continue;
    has_joined = member && continues(submission, chain);
    if (has_joined) {
      *(chain->first ? &chain->last->next : &chain->first) = member;
      chain->last = member;
    } else {
      close_at(i);
    }
  }
  pthread_mutex_unlock(&lock);
  return has_joined;
}

void chain_open(struct chain *chain, const struct submission *submission) {
  if (!can_be_chained(submission))
    return;
  pthread_mutex_lock(&lock);
  assert(chain->count == 0);
  chain->parent = submission->parent;
  chain->default_device = submission->default_device;
  chain->count = submission->count;
  memcpy(chain->dependences, submission->dependences,
         (size_t)chain->count * sizeof *chain->dependences);
  if (open_count == MOST_OPEN_CHAINS)
    close_at(0);
  open_chains[open_count++] = chain;
  pthread_mutex_unlock(&lock);
}

void chain_close_all(const void *parent) {
  pthread_mutex_lock(&lock);
  for (int i = open_count - 1; i >= 0; i--)
    if (open_chains[i]->parent == parent)
      close_at(i);
  pthread_mutex_unlock(&lock);
}

void chains_forget(void) {
  pthread_mutex_init(&lock, NULL);
  open_count = 0;
}

struct chain_member *chain_take(struct chain *chain) {
  pthread_mutex_lock(&lock);
  struct chain_member *members = chain->first;
  chain->first = NULL;
  pthread_mutex_unlock(&lock);
  return members;
}

bool chain_close_if_empty(struct chain *chain) {
  pthread_mutex_lock(&lock);
  bool is_empty = !chain->first;
  for (int i = 0; is_empty && i < open_count; i++)
    if (open_chains[i] == chain)
      close_at(i);
  pthread_mutex_unlock(&lock);
  return is_empty;
}

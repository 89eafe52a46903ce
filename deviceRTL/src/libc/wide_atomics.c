// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Atomic operations on objects for which the hardware has none: those of 16 bytes, and those that
// are less aligned than they are large, such as float _Complex. A lock that the address picks
// guards each.
#include "libc/wide_atomics.h"

#include "core/peers.h"

enum { LOCKS = 1024 };
static uint32_t locks[LOCKS];

// Whether the object held what was expected.
INLINE bool perform(struct access access) {
  bool is_expected = true;
  for (size_t i = 0; access.expected && i < access.size; i++)
    is_expected &= access.object[i] == access.expected[i];
  for (size_t i = 0; i < access.size; i++) {
    char byte = access.object[i];
    if (access.desired && is_expected)
      access.object[i] = access.desired[i];
    if (access.old)
      access.old[i] = byte;
  }
  return is_expected;
}

// A lane that finds its lock taken waits in a loop that all the calling lanes leave together, so it
// never holds up the one of its own wave that has the lock. Inlined into the caller's own loop
// of attempts, this one makes LLVM 19's back end for AMD produce invalid code.
static NOINLINE bool perform_locked(struct access access) {
  uint32_t *lock = &locks[(uintptr_t)access.object / 8 % (LOCKS - 1)];
  lanemask lanes = calling_lanes();
  bool result = false;
  for (lanemask waiting = lanes; waiting;) {
    bool has_lock = waiting & bit(lane_id()) && !__kmpc_impl_atomic_exchange(lock, 1, SCOPE_DEVICE);
    if (has_lock) {
      __kmpc_impl_acquire(SCOPE_DEVICE);
      result = perform(access);
      __kmpc_impl_release(SCOPE_DEVICE);
      __kmpc_impl_atomic_store(lock, 0, SCOPE_DEVICE);
    }
    waiting &= ~__kmpc_impl_ballot(lanes, has_lock);
  }
  return result;
}

// clang uses the hardware's operations wherever it knows an object to be aligned, and those ignore
// the locks. So an object that turns out to be aligned gets them here too.
#define DEFINE_PERFORM_ON(word)                                                                    \
  INLINE bool perform_on_##word(struct access access) {                                            \
    __auto_type object = (word *)access.object;                                                    \
    word expected = 0, desired = 0, old = 0;                                                       \
    if (access.expected)                                                                           \
      __builtin_memcpy(&expected, access.expected, sizeof(word));                                  \
    if (access.desired)                                                                            \
      __builtin_memcpy(&desired, access.desired, sizeof(word));                                    \
    __kmpc_impl_fence(SCOPE_DEVICE);                                                               \
    old = access.expected  ? __kmpc_impl_atomic_cas(object, expected, desired, SCOPE_DEVICE)       \
          : access.desired ? __kmpc_impl_atomic_exchange(object, desired, SCOPE_DEVICE)            \
                           : __kmpc_impl_atomic_load(object, SCOPE_DEVICE);                        \
    __kmpc_impl_acquire(SCOPE_DEVICE);                                                             \
    if (access.old)                                                                                \
      __builtin_memcpy(access.old, &old, sizeof(word));                                            \
    return old == expected;                                                                        \
  }
DEFINE_PERFORM_ON(uint32_t)
DEFINE_PERFORM_ON(uint64_t)

DEVICE bool __ompwave_access_atomically(struct access access) {
  forbid_spmd_conversion();
  if (__kmpc_impl_is_private(access.object))
    return perform(access);
  bool is_aligned = (uintptr_t)access.object % access.size == 0;
  if (access.size == sizeof(uint32_t) && is_aligned)
    return perform_on_uint32_t(access);
  if (access.size == sizeof(uint64_t) && is_aligned)
    return perform_on_uint64_t(access);
  return perform_locked(access);
}

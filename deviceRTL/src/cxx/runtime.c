// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What C++ code expects of its runtime library, under the names of the Itanium ABI. clang's headers
// define the plain `new` and `delete` on malloc and free. A device has no exceptions, so what would
// throw stops the kernel.
#include "core/services.h"
#include "core/waiting.h"
#include "libc/malloc.h"
#include "memory/heap.h"
#include "workarounds/spmd_conversion.h"

// The compiler tests the first byte itself before it calls.
struct guard {
  uint32_t is_initialized;
  uint32_t is_claimed;
};

LIBC int __cxa_guard_acquire(struct guard *guard) {
  forbid_spmd_conversion();
  if (!__kmpc_impl_atomic_exchange(&guard->is_claimed, 1, SCOPE_DEVICE))
    return 1;
  while (!__kmpc_impl_atomic_load(&guard->is_initialized, SCOPE_DEVICE))
    __ompwave_wait_for_thread();
  __kmpc_impl_acquire(SCOPE_DEVICE);
  return 0;
}

LIBC void __cxa_guard_release(struct guard *guard) {
  __kmpc_impl_release(SCOPE_DEVICE);
  __kmpc_impl_atomic_store(&guard->is_initialized, 1, SCOPE_DEVICE);
}

// glibc's flag, by which std::shared_ptr would count without atomic operations.
LIBC char __libc_single_threaded;
char __libc_single_threaded = 0;

static void *new_or_stop(size_t size, size_t alignment) {
  void *object = __ompwave_allocate_aligned(alignment, size);
  if (!object)
    __ompwave_stop_heap_full(size, "an object made with new");
  return object;
}

// The operators for types of extended alignment, for objects (w, l) and arrays (a).
#define ALIGNED_OPERATORS(new, delete)                                                             \
  LIBC void *_Z##new##mSt11align_val_t(size_t size, size_t alignment) {                            \
    return new_or_stop(size, alignment);                                                           \
  }                                                                                                \
  LIBC void *_Z##new##mSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment,                \
                                                     const void *tag) {                            \
    return __ompwave_allocate_aligned(alignment, size);                                            \
  }                                                                                                \
  LIBC void _Z##delete##PvSt11align_val_t(void *object, size_t alignment) { free(object); }        \
  LIBC void _Z##delete##PvmSt11align_val_t(void *object, size_t size, size_t alignment) {          \
    free(object);                                                                                  \
  }
ALIGNED_OPERATORS(nw, dl)
ALIGNED_OPERATORS(na, da)

#define STOPS(name, message)                                                                       \
  LIBC _Noreturn void name(void) { __ompwave_stop(message); }
STOPS(__cxa_pure_virtual, "a pure virtual function was called")
STOPS(__cxa_deleted_virtual, "a deleted virtual function was called")
STOPS(_ZSt9terminatev, "std::terminate was called")

// libstdc++'s containers throw through these functions.
STOPS(_ZSt17__throw_bad_allocv, "std::bad_alloc was thrown")
STOPS(_ZSt28__throw_bad_array_new_lengthv, "std::bad_array_new_length was thrown")
STOPS(_ZSt16__throw_bad_castv, "std::bad_cast was thrown")
STOPS(_ZSt18__throw_bad_typeidv, "std::bad_typeid was thrown")
STOPS(_ZSt25__throw_bad_function_callv, "std::bad_function_call was thrown")

#define THROWS(name, exception, ...)                                                               \
  LIBC _Noreturn void name(const char *what, ##__VA_ARGS__) {                                      \
    __ompwave_stop(exception " was thrown");                                                       \
  }
THROWS(_ZSt19__throw_logic_errorPKc, "std::logic_error")
THROWS(_ZSt20__throw_domain_errorPKc, "std::domain_error")
THROWS(_ZSt24__throw_invalid_argumentPKc, "std::invalid_argument")
THROWS(_ZSt21__throw_runtime_errorPKc, "std::runtime_error")
THROWS(_ZSt19__throw_range_errorPKc, "std::range_error")
THROWS(_ZSt22__throw_overflow_errorPKc, "std::overflow_error")
THROWS(_ZSt23__throw_underflow_errorPKc, "std::underflow_error")
THROWS(_ZSt20__throw_length_errorPKc, "std::length_error")
THROWS(_ZSt20__throw_out_of_rangePKc, "std::out_of_range")
THROWS(_ZSt24__throw_out_of_range_fmtPKcz, "std::out_of_range", ...)

// What the checks of _GLIBCXX_ASSERTIONS call.
LIBC _Noreturn void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line,
                                                          const char *function,
                                                          const char *condition) {
  __ompwave_stop_assertion(condition, file, line, function);
}

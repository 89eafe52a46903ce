// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// allocate and deallocate, on the device heap, and the association of pointers.
#include "fortran/assignment.h"
#include "fortran/derived_types.h"
#include "libc/malloc.h"
#include "libc/strings.h"

// The values of STAT=, which are those of ISO_Fortran_binding.h.
enum { NOT_ALLOCATED = 11, ALREADY_ALLOCATED = 12, NO_MEMORY = 19 };

// A statement's STAT= and ERRMSG=.
#define HANDLERS bool has_stat, const struct descriptor *message

static NOINLINE int fail(int status, const char *text, HANDLERS) {
  if (!has_stat)
    __ompwave_stop(text);
  if (message)
    __ompwave_copy_padded(message->base, message->element_size, text, strlen(text));
  return status;
}

static NOINLINE int allocate(struct descriptor *array, const struct descriptor *source, HANDLERS) {
  if (array->base && array->attribute == IS_ALLOCATABLE)
    return fail(ALREADY_ALLOCATED, "allocate got a variable that is allocated", has_stat, message);
  size_t size = __ompwave_lay_out(array);
  array->base = has_stat ? malloc(size ? size : 1) : __ompwave_allocate_bytes(size);
  if (!array->base)
    return fail(NO_MEMORY, "the device heap is full", has_stat, message);
  if (source)
    __ompwave_construct(array, source);
  else
    treat(array, INITIALISE);
  return 0;
}

static NOINLINE int deallocate(struct descriptor *array, HANDLERS) {
  if (!array->base)
    return fail(NOT_ALLOCATED, "deallocate got a variable that is not allocated", has_stat,
                message);
  treat(array, DESTROY);
  free(array->base);
  array->base = NULL;
  return 0;
}

// An allocatable that is allocated keeps its bounds, for its allocate statement will fail.
INLINE bool may_change(const struct descriptor *array) {
  return !array->base || array->attribute != IS_ALLOCATABLE;
}

static void set_bounds(struct descriptor *array, int dimension, int64_t lower, int64_t upper) {
  if (!may_change(array))
    return;
  set_extent(array, dimension, upper - lower + 1);
  if (upper >= lower)
    array->dimensions[dimension].lower = lower;
}

static void apply_mold(struct descriptor *array, const struct descriptor *mold) {
  if (!may_change(array))
    return;
  if (array->type != TYPE_CHARACTER || array->element_size == 0)
    array->element_size = mold->element_size;
  if (array->flags & HAS_ADDENDUM) {
    array->type = mold->type;
    addendum_of(array)->type = derived_type_of(mold);
  }
#pragma nounroll
  for (int i = 0; i < mold->rank; i++)
    array->dimensions[i] = mold->dimensions[i];
}

#define DEFINE_STATEMENTS(Kind)                                                                    \
  EXTERN void _FortranA##Kind##SetBounds(struct descriptor *array, int dimension, int64_t lower,   \
                                         int64_t upper) {                                          \
    set_bounds(array, dimension, lower, upper);                                                    \
  }                                                                                                \
  EXTERN void _FortranA##Kind##ApplyMold(struct descriptor *array, const struct descriptor *mold,  \
                                         int rank) {                                               \
    apply_mold(array, mold);                                                                       \
  }                                                                                                \
  EXTERN int _FortranA##Kind##AllocateSource(                                                      \
      struct descriptor *array, const struct descriptor *source, HANDLERS, SOURCE_LINE) {          \
    return allocate(array, source, has_stat, message);                                             \
  }                                                                                                \
  EXTERN int _FortranA##Kind##Deallocate(struct descriptor *array, HANDLERS, SOURCE_LINE) {        \
    return deallocate(array, has_stat, message);                                                   \
  }
DEFINE_STATEMENTS(Allocatable)
DEFINE_STATEMENTS(Pointer)

// `stream` and `copy` are for CUDA Fortran.
EXTERN int _FortranAAllocatableAllocate(struct descriptor *array, void *stream, HANDLERS,
                                        SOURCE_LINE, void *copy) {
  return allocate(array, NULL, has_stat, message);
}

EXTERN int _FortranAPointerAllocate(struct descriptor *array, HANDLERS, SOURCE_LINE, void *copy) {
  return allocate(array, NULL, has_stat, message);
}

EXTERN void _FortranAAllocatableInitCharacterForAllocate(struct descriptor *array, int64_t length,
                                                         int kind, int rank, int corank) {
  if (may_change(array))
    array->element_size = length > 0 ? (size_t)length * kind : 0;
}

EXTERN void _FortranAPointerNullifyCharacter(struct descriptor *pointer, int64_t length, int kind,
                                             int rank) {
  pointer->base = NULL;
  _FortranAAllocatableInitCharacterForAllocate(pointer, length, kind, rank, 0);
}

EXTERN int _FortranAMoveAlloc(struct descriptor *to, struct descriptor *from,
                              const struct derived_type *declared, HANDLERS, SOURCE_LINE) {
  if (to->base && to->base == from->base)
    __ompwave_stop("move_alloc got one allocated variable as both FROM and TO");
  if (to->base)
    deallocate(to, has_stat, message);
  if (from->base)
    __ompwave_copy_descriptor(to, from);
  from->base = NULL;
  return 0;
}

EXTERN bool _FortranAPointerIsAssociatedWith(const struct descriptor *pointer,
                                             const struct descriptor *target) {
  if (!target)
    return pointer->base;
  if (!target->base || pointer->base != target->base || pointer->rank != target->rank ||
      pointer->element_size != target->element_size)
    return false;
#pragma nounroll
  for (int i = 0; i < pointer->rank; i++) {
    struct dimension own = pointer->dimensions[i], other = target->dimensions[i];
    if (own.extent == 0 || own.extent != other.extent ||
        (own.extent > 1 && own.stride != other.stride))
      return false;
  }
  return true;
}

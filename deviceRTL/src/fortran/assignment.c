// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Intrinsic assignment, and the copies that flang makes of arguments that are not contiguous.
#include "fortran/assignment.h"

#include "fortran/derived_types.h"
#include "libc/malloc.h"

DEVICE void __ompwave_copy_padded(char *to, size_t size, const char *from, size_t from_size) {
  __ompwave_copy_element(to, from, MIN(size, from_size));
#pragma nounroll
  for (size_t i = from_size; i < size; i++)
    to[i] = ' ';
}

static NOINLINE void copy_bytes(const struct descriptor *to, const struct descriptor *from) {
  int64_t count = __ompwave_element_count(to);
  if (from->rank && count != __ompwave_element_count(from))
    __ompwave_stop("the two sides of a Fortran assignment differ in size");
  if (to->element_size > from->element_size && to->type != TYPE_CHARACTER)
    __ompwave_stop("ompwave can pad only Fortran strings of kind 1");
  if (from->rank && to->element_size == from->element_size && __ompwave_is_contiguous(to) &&
      __ompwave_is_contiguous(from)) {
    __ompwave_copy_element(to->base, from->base, count * to->element_size);
    return;
  }
  for (int64_t i = 0; i < count; i++)
    __ompwave_copy_padded(__ompwave_element(to, i), to->element_size, __ompwave_element(from, i),
                          from->element_size);
}

DEVICE void __ompwave_construct(const struct descriptor *to, const struct descriptor *from) {
  copy_bytes(to, from);
  treat(to, UNSHARE);
}

struct span {
  const char *first, *end;
};

static struct span span_of(const struct descriptor *array) {
  struct span span = {array->base, array->base + array->element_size};
#pragma nounroll
  for (int i = 0; i < array->rank; i++) {
    int64_t reach = (extent_of(array, i) - 1) * array->dimensions[i].stride;
    span.first += reach < 0 ? reach : 0;
    span.end += reach < 0 ? 0 : reach;
  }
  return span;
}

static bool may_overlap(const struct descriptor *one, const struct descriptor *other) {
  struct span a = span_of(one), b = span_of(other);
  return one->base && a.first < b.end && b.first < a.end;
}

static bool has_other_shape(const struct descriptor *to, const struct descriptor *from) {
#pragma nounroll
  for (int i = 0; i < from->rank; i++)
    if (extent_of(to, i) != extent_of(from, i))
      return true;
  return false;
}

static void make_like(struct descriptor *copy, const struct descriptor *original) {
  __ompwave_copy_descriptor(copy, original);
  copy->attribute = IS_ALLOCATABLE;
  __ompwave_allocate_elements(copy);
}

DEVICE NOINLINE struct descriptor *__ompwave_save(const struct descriptor *value) {
  struct descriptor *saved = __ompwave_allocate_bytes(descriptor_size(value));
  make_like(saved, value);
  __ompwave_construct(saved, value);
  return saved;
}

DEVICE NOINLINE void __ompwave_discard(struct descriptor *saved) {
  treat(saved, DESTROY);
  free(saved->base);
  free(saved);
}

enum { KEEPS_LENGTH = 1, IS_TEMPORARY = 2 };

static void reallocate(struct descriptor *to, const struct descriptor *from, int flags) {
  size_t size =
      to->type == TYPE_CHARACTER && !(flags & KEEPS_LENGTH) ? from->element_size : to->element_size;
  if (to->base && size == to->element_size && !has_other_shape(to, from))
    return;
  if (!to->base && to->rank != from->rank)
    __ompwave_stop("a scalar was assigned to a Fortran array that is not allocated");
  free(to->base);
  to->element_size = size;
#pragma nounroll
  for (int i = 0; i < from->rank; i++)
    to->dimensions[i] = from->dimensions[i];
  __ompwave_allocate_elements(to);
}

// The value is saved first if the variable could hold it, or own it.
static NOINLINE void assign(struct descriptor *to, const struct descriptor *from, int flags) {
  const struct derived_type *type = derived_type_of(to);
  bool owns_memory = type && !(flags & IS_TEMPORARY) && __ompwave_owns_memory(type);
  struct descriptor *saved = NULL;
  if (owns_memory || may_overlap(to, from))
    from = saved = __ompwave_save(from);
  if (owns_memory)
    treat(to, DESTROY);
  if (to->attribute == IS_ALLOCATABLE)
    reallocate(to, from, flags);
  __ompwave_construct(to, from);
  if (saved)
    __ompwave_discard(saved);
}

EXTERN void _FortranAAssign(struct descriptor *to, const struct descriptor *from, SOURCE_LINE) {
  assign(to, from, 0);
}

EXTERN void _FortranAAssignExplicitLengthCharacter(struct descriptor *to,
                                                   const struct descriptor *from, SOURCE_LINE) {
  assign(to, from, KEEPS_LENGTH);
}

EXTERN void _FortranAAssignTemporary(struct descriptor *to, const struct descriptor *from,
                                     SOURCE_LINE) {
  assign(to, from, IS_TEMPORARY);
}

// The copy borrows the allocatable components, and hands them back.
EXTERN void _FortranACopyInAssign(struct descriptor *copy, const struct descriptor *variable,
                                  SOURCE_LINE) {
  make_like(copy, variable);
  copy_bytes(copy, variable);
}

EXTERN void _FortranACopyOutAssign(const struct descriptor *variable, struct descriptor *copy,
                                   SOURCE_LINE) {
  if (variable)
    copy_bytes(variable, copy);
  free(copy->base);
  copy->base = NULL;
}

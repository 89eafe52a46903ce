// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The intrinsics whose result is made of their arguments' elements.
#include "fortran/derived_types.h"
#include "fortran/numbers.h"

typedef const struct descriptor *argument;

static NOINLINE void copy(argument to, int64_t element, argument from, int64_t from_element) {
  __ompwave_copy_element(__ompwave_element(to, element), __ompwave_element(from, from_element),
                         to->element_size);
}

static NOINLINE void allocate_like(struct descriptor *result, argument type, argument shape) {
  __ompwave_establish_like(result, type, shape->rank);
#pragma nounroll
  for (int i = 0; i < shape->rank; i++)
    set_extent(result, i, extent_of(shape, i));
  __ompwave_allocate_elements(result);
}

static void allocate_vector(struct descriptor *result, argument type, int64_t length) {
  __ompwave_establish_like(result, type, 1);
  set_extent(result, 0, length);
  __ompwave_allocate_elements(result);
}

EXTERN void _FortranATranspose(struct descriptor *result, argument matrix, SOURCE_LINE) {
  int64_t rows = extent_of(matrix, 0), columns = extent_of(matrix, 1);
  __ompwave_establish_like(result, matrix, 2);
  set_extent(result, 0, columns);
  set_extent(result, 1, rows);
  __ompwave_allocate_elements(result);
  for (int64_t row = 0; row < rows; row++)
    for (int64_t column = 0; column < columns; column++)
      copy(result, row * columns + column, matrix, column * rows + row);
  treat(result, UNSHARE);
}

// The place of the element that is filled after `number` others.
static char *in_order(argument array, argument order, int64_t number) {
  char *element = array->base;
  for (int i = 0; i < array->rank; i++) {
    int dimension = order ? dimension_for((int)whole_at(order, i), array->rank) : i;
    element += number % extent_of(array, dimension) * array->dimensions[dimension].stride;
    number /= extent_of(array, dimension);
  }
  return element;
}

EXTERN void _FortranAReshape(struct descriptor *result, argument source, argument shape,
                             argument pad, argument order, SOURCE_LINE) {
  __ompwave_establish_like(result, source, (int)extent_of(shape, 0));
  for (int i = 0; i < result->rank; i++)
    set_extent(result, i, whole_at(shape, i));
  __ompwave_allocate_elements(result);
  int64_t count = __ompwave_element_count(result), given = __ompwave_element_count(source);
  int64_t padding = pad ? __ompwave_element_count(pad) : 0;
  for (int64_t i = 0; i < count; i++) {
    if (i >= given && padding == 0)
      __ompwave_stop("reshape has too few elements for its shape");
    __ompwave_copy_element(in_order(result, order, i),
                           i < given ? __ompwave_element(source, i)
                                     : __ompwave_element(pad, (i - given) % padding),
                           result->element_size);
  }
  treat(result, UNSHARE);
}

EXTERN void _FortranASpread(struct descriptor *result, argument source, int dim, int64_t copies,
                            SOURCE_LINE) {
  int dimension = dimension_for(dim, source->rank + 1);
  __ompwave_establish_like(result, source, source->rank + 1);
#pragma nounroll
  for (int i = 0; i < result->rank; i++)
    set_extent(result, i, i == dimension ? copies : extent_of(source, i - (i > dimension)));
  __ompwave_allocate_elements(result);
  for (int64_t i = 0, count = __ompwave_element_count(source); i < count; i++) {
    struct line each = __ompwave_line(result, dimension, i);
    for (int64_t k = 0; k < each.length; k++)
      copy(result, each.first + k * each.step, source, i);
  }
  treat(result, UNSHARE);
}

struct shift {
  argument amounts; // for each line, or null
  int64_t amount;   // for all lines
  bool is_circular;
  argument boundary;
};

static void clear(argument array, int64_t element) {
  char *bytes = __ompwave_element(array, element);
#pragma nounroll
  for (size_t i = 0; i < array->element_size; i++)
    bytes[i] = array->type == TYPE_CHARACTER ? ' ' : 0;
}

static NOINLINE void shift_lines(struct descriptor *result, argument source, int dim,
                                 struct shift shift) {
  int dimension = dimension_for(dim, source->rank);
  allocate_like(result, source, source);
  int64_t length = extent_of(source, dimension);
  for (int64_t i = 0, left = __ompwave_element_count(source); left > 0; i++, left -= length) {
    struct line each = __ompwave_line(source, dimension, i);
    int64_t amount = shift.amounts ? whole_at(shift.amounts, i) : shift.amount;
    if (shift.is_circular)
      amount %= length;
    for (int64_t k = 0; k < length; k++) {
      int64_t to = each.first + k * each.step, from = k + amount;
      if (shift.is_circular)
        from += from < 0 ? length : from >= length ? -length : 0;
      if (from >= 0 && from < length)
        copy(result, to, source, each.first + from * each.step);
      else if (shift.boundary)
        copy(result, to, shift.boundary, i);
      else
        clear(result, to);
    }
  }
  treat(result, UNSHARE);
}

EXTERN void _FortranACshift(struct descriptor *result, argument source, argument amounts, int dim,
                            SOURCE_LINE) {
  shift_lines(result, source, dim, (struct shift){.amounts = amounts, .is_circular = true});
}

EXTERN void _FortranACshiftVector(struct descriptor *result, argument source, int64_t amount,
                                  SOURCE_LINE) {
  shift_lines(result, source, 1, (struct shift){.amount = amount, .is_circular = true});
}

EXTERN void _FortranAEoshift(struct descriptor *result, argument source, argument amounts,
                             argument boundary, int dim, SOURCE_LINE) {
  shift_lines(result, source, dim, (struct shift){.amounts = amounts, .boundary = boundary});
}

EXTERN void _FortranAEoshiftVector(struct descriptor *result, argument source, int64_t amount,
                                   argument boundary, SOURCE_LINE) {
  shift_lines(result, source, 1, (struct shift){.amount = amount, .boundary = boundary});
}

static int64_t count_chosen(argument mask, int64_t count) {
  int64_t chosen = 0;
  for (int64_t i = 0; i < count; i++)
    chosen += whole_at(mask, i);
  return chosen;
}

EXTERN void _FortranAPack(struct descriptor *result, argument source, argument mask,
                          argument vector, SOURCE_LINE) {
  int64_t count = __ompwave_element_count(source), chosen = count_chosen(mask, count), next = 0;
  if (vector && extent_of(vector, 0) < chosen)
    __ompwave_stop("the argument VECTOR of pack has too few elements");
  allocate_vector(result, source, vector ? extent_of(vector, 0) : chosen);
  for (int64_t i = 0; i < count; i++)
    if (whole_at(mask, i))
      copy(result, next++, source, i);
  for (; next < extent_of(result, 0); next++)
    copy(result, next, vector, next);
  treat(result, UNSHARE);
}

EXTERN void _FortranAUnpack(struct descriptor *result, argument vector, argument mask,
                            argument field, SOURCE_LINE) {
  int64_t count = __ompwave_element_count(mask), next = 0;
  if (extent_of(vector, 0) < count_chosen(mask, count))
    __ompwave_stop("the argument VECTOR of unpack has too few elements");
  allocate_like(result, vector, mask);
  for (int64_t i = 0; i < count; i++)
    if (whole_at(mask, i))
      copy(result, i, vector, next++);
    else
      copy(result, i, field, i);
  treat(result, UNSHARE);
}

static void fill_with_bytes(argument result, argument source) {
  size_t size = __ompwave_element_count(result) * result->element_size, done = 0;
  for (int64_t i = 0, count = __ompwave_element_count(source); i < count && done < size; i++) {
    __ompwave_copy_element(result->base + done, __ompwave_element(source, i),
                           MIN(source->element_size, size - done));
    done += source->element_size;
  }
}

EXTERN void _FortranATransferSize(struct descriptor *result, argument source, argument mold,
                                  SOURCE_LINE, int64_t length) {
  allocate_vector(result, mold, length);
  fill_with_bytes(result, source);
}

EXTERN void _FortranATransfer(struct descriptor *result, argument source, argument mold,
                              SOURCE_LINE) {
  size_t size = __ompwave_element_count(source) * source->element_size, each = mold->element_size;
  if (mold->rank)
    allocate_vector(result, mold, each ? (int64_t)((size + each - 1) / each) : 0);
  else
    allocate_like(result, mold, mold);
  fill_with_bytes(result, source);
}

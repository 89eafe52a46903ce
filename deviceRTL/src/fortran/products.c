// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// dot_product and matmul.
#include "fortran/numbers.h"

typedef const struct descriptor *argument;

static NOINLINE struct number multiply_lines(argument a, struct line in_a, argument b,
                                             struct line in_b, bool conjugates) {
  if (in_a.length != in_b.length)
    __ompwave_stop("the arguments of dot_product or matmul differ in size");
  struct number sum = {0};
  for (int64_t i = 0; i < in_a.length; i++) {
    struct number x = __ompwave_load_number(a, in_a.first + i * in_a.step);
    struct number y = __ompwave_load_number(b, in_b.first + i * in_b.step);
    if (conjugates)
      x.imaginary = -x.imaginary;
    sum = sum_of(sum, product_of(x, y, is_complex(a->type) || is_complex(b->type)));
  }
  return sum;
}

static struct number dot_product(argument a, argument b) {
  return multiply_lines(a, (struct line){0, 1, extent_of(a, 0)}, b,
                        (struct line){0, 1, extent_of(b, 0)}, true);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DOT_PRODUCT(name, type, part)                                                              \
  EXTERN type _FortranADotProduct##name(argument a, argument b, SOURCE_LINE) {                     \
    return (type)dot_product(a, b).part;                                                           \
  }
#define COMPLEX_DOT_PRODUCT(name, type)                                                            \
  EXTERN void _FortranACppDotProduct##name(type *result, argument a, argument b, SOURCE_LINE) {    \
    struct number value = dot_product(a, b);                                                       \
    result[0] = (type)value.real;                                                                  \
    result[1] = (type)value.imaginary;                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
DOT_PRODUCT(Logical, bool, whole)
DOT_PRODUCT(Integer1, int8_t, whole)
DOT_PRODUCT(Integer2, int16_t, whole)
DOT_PRODUCT(Integer4, int32_t, whole)
DOT_PRODUCT(Integer8, int64_t, whole)
DOT_PRODUCT(Real4, float, real)
DOT_PRODUCT(Real8, double, real)
COMPLEX_DOT_PRODUCT(Complex4, float)
COMPLEX_DOT_PRODUCT(Complex8, double)

INLINE bool is_double(int type) { return type == TYPE_REAL_8 || type == TYPE_COMPLEX_8; }

static void establish_product(struct descriptor *result, argument a, argument b) {
  int rank = a->rank + b->rank - 2;
  bool doubles = is_double(a->type) || is_double(b->type);
  if (is_whole(a->type) && is_whole(b->type))
    __ompwave_establish_like(result, a->element_size > b->element_size ? a : b, rank);
  else if (is_complex(a->type) || is_complex(b->type))
    __ompwave_establish(result, doubles ? TYPE_COMPLEX_8 : TYPE_COMPLEX_4, doubles ? 16 : 8, rank);
  else
    __ompwave_establish(result, doubles ? TYPE_REAL_8 : TYPE_REAL_4, doubles ? 8 : 4, rank);
}

static NOINLINE void matmul(struct descriptor *result, argument a, argument b) {
  int64_t rows = a->rank == 2 ? extent_of(a, 0) : 1;
  int64_t columns = b->rank == 2 ? extent_of(b, 1) : 1;
  establish_product(result, a, b);
  set_extent(result, 0, a->rank == 2 ? rows : columns);
  if (result->rank == 2)
    set_extent(result, 1, columns);
  __ompwave_allocate_elements(result);
  for (int64_t column = 0; column < columns; column++)
    for (int64_t row = 0; row < rows; row++)
      __ompwave_store_number(result, column * rows + row,
                             multiply_lines(a, __ompwave_line(a, a->rank - 1, row), b,
                                            __ompwave_line(b, 0, column), false));
}

// flang names the types of both arguments.
#define MATMUL(first, second)                                                                      \
  EXTERN void _FortranAMatmul##first##second(struct descriptor *result, argument a, argument b,    \
                                             SOURCE_LINE) {                                        \
    matmul(result, a, b);                                                                          \
  }
#define WITH_WHOLES(first, type)                                                                   \
  MATMUL(first, type##1) MATMUL(first, type##2) MATMUL(first, type##4) MATMUL(first, type##8)
#define WITH_REALS(first, type) MATMUL(first, type##4) MATMUL(first, type##8)
#define WITH_NUMBERS(first)                                                                        \
  WITH_WHOLES(first, Integer) WITH_REALS(first, Real) WITH_REALS(first, Complex)
WITH_NUMBERS(Integer1)
WITH_NUMBERS(Integer2)
WITH_NUMBERS(Integer4)
WITH_NUMBERS(Integer8)
WITH_NUMBERS(Real4)
WITH_NUMBERS(Real8)
WITH_NUMBERS(Complex4)
WITH_NUMBERS(Complex8)
WITH_WHOLES(Logical1, Logical)
WITH_WHOLES(Logical2, Logical)
WITH_WHOLES(Logical4, Logical)
WITH_WHOLES(Logical8, Logical)

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The intrinsics that fold an array, or each line of it, to a value or a position.
#include "fortran/numbers.h"

enum operation { SUM, PRODUCT, MAXIMUM, MINIMUM, AND, OR, XOR, NORM, FIND };

struct fold {
  enum operation operation;
  const struct descriptor *array, *mask, *sought;
  bool wants_last;
};

struct folded {
  struct number value;
  int64_t position; // in the line, from 1; 0 for none
};

static struct number identity(struct fold fold) {
  const struct descriptor *array = fold.array;
  int64_t huge = INT64_MAX >> (64 - 8 * MIN(array->element_size, 8UL));
  double huge_real = array->type == TYPE_REAL_4 ? __FLT_MAX__ : __DBL_MAX__;
  switch (fold.operation) {
  case MAXIMUM:
    return (struct number){-huge - 1, -huge_real, 0};
  case MINIMUM:
    return (struct number){huge, huge_real, 0};
  default:
    return whole_number(fold.operation == AND ? -1 : fold.operation == PRODUCT);
  }
}

// A NaN is chosen only if there is nothing else.
static bool is_chosen(struct fold fold, struct folded so_far, struct number next) {
  bool wholes = is_whole(fold.array->type) && (!fold.sought || is_whole(fold.sought->type));
  struct number old = fold.sought ? __ompwave_load_number(fold.sought, 0) : so_far.value;
  bool is_equal =
      wholes ? next.whole == old.whole : next.real == old.real && next.imaginary == old.imaginary;
  if (fold.operation == FIND)
    return is_equal && (fold.wants_last || !so_far.position);
  if (!so_far.position || __builtin_isnan(old.real))
    return !so_far.position || fold.wants_last || !__builtin_isnan(next.real);
  if (is_equal || __builtin_isnan(next.real))
    return is_equal && fold.wants_last;
  return (wholes ? next.whole > old.whole : next.real > old.real) == (fold.operation == MAXIMUM);
}

// No square overflows: `real` is the largest size so far, and `imaginary` the sum of the squares in
// units of that.
static struct number add_square(struct number norm, double size) {
  if (size == 0)
    return norm;
  if (size <= norm.real) {
    double ratio = size == norm.real ? 1 : size / norm.real;
    return (struct number){0, norm.real, norm.imaginary + ratio * ratio};
  }
  double ratio = norm.real / size;
  return (struct number){0, size, norm.imaginary * ratio * ratio + 1};
}

static NOINLINE struct folded fold_line(struct fold fold, struct line line) {
  struct folded result = {identity(fold), 0};
  for (int64_t i = 0, element = line.first; i < line.length; i++, element += line.step) {
    if (fold.mask && !whole_at(fold.mask, element))
      continue;
    struct number next = __ompwave_load_number(fold.array, element);
    switch (fold.operation) {
    case SUM:
      result.value = sum_of(result.value, next);
      break;
    case PRODUCT:
      result.value = product_of(result.value, next, is_complex(fold.array->type));
      break;
    case AND:
      result.value.whole &= next.whole;
      break;
    case OR:
      result.value.whole |= next.whole;
      break;
    case XOR:
      result.value.whole ^= next.whole;
      break;
    case NORM:
      result.value = add_square(result.value, __builtin_fabs(next.real));
      break;
    default:
      if (is_chosen(fold, result, next))
        result = (struct folded){next, i + 1};
    }
  }
  if (fold.operation == NORM)
    result.value.real *= __builtin_sqrt(result.value.imaginary);
  return result;
}

static struct folded fold_all(struct fold fold) {
  return fold_line(fold, (struct line){0, 1, __ompwave_element_count(fold.array)});
}

// With a `kind`, the result has integers: the positions, or the counts of a logical array.
static NOINLINE void fold_lines(struct descriptor *result, struct fold fold, int dim, int kind) {
  const struct descriptor *array = fold.array;
  int dimension = dimension_for(dim, array->rank);
  __ompwave_establish(result, (int8_t)(kind ? integer_type(kind) : array->type),
                      kind ? (size_t)kind : array->element_size, array->rank - 1);
  __ompwave_allocate_for_lines(result, array, dimension);
  for (int64_t i = 0, count = __ompwave_element_count(result); i < count; i++) {
    struct folded each = fold_line(fold, __ompwave_line(array, dimension, i));
    __ompwave_store_number(
        result, i, kind && fold.operation != SUM ? whole_number(each.position) : each.value);
  }
}

static NOINLINE void locate(struct descriptor *result, struct fold fold, int kind) {
  __ompwave_establish(result, integer_type(kind), kind, 1);
  set_extent(result, 0, fold.array->rank);
  __ompwave_allocate_elements(result);
  int64_t element = fold_all(fold).position - 1;
  for (int i = 0; i < fold.array->rank; i++) {
    int64_t subscript = 0;
    if (element >= 0) {
      subscript = element % extent_of(fold.array, i) + 1;
      element /= extent_of(fold.array, i);
    }
    __ompwave_store_number(result, i, whole_number(subscript));
  }
}

typedef const struct descriptor *argument;
#define FOLD(which, ...) ((struct fold){.operation = which, .array = array, __VA_ARGS__})

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define TO_VALUE(name, which, type, part)                                                          \
  EXTERN type _FortranA##name(argument array, SOURCE_LINE, int dim, argument mask) {               \
    return (type)fold_all(FOLD(which, .mask = mask)).value.part;                                   \
  }
#define TO_COMPLEX(name, which, type)                                                              \
  EXTERN void _FortranACpp##name(type *result, argument array, SOURCE_LINE, int dim,               \
                                 argument mask) {                                                  \
    struct number value = fold_all(FOLD(which, .mask = mask)).value;                               \
    result[0] = (type)value.real;                                                                  \
    result[1] = (type)value.imaginary;                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define TO_INTEGERS(name, which)                                                                   \
  TO_VALUE(name##1, which, int8_t, whole)                                                          \
  TO_VALUE(name##2, which, int16_t, whole)                                                         \
  TO_VALUE(name##4, which, int32_t, whole)                                                         \
  TO_VALUE(name##8, which, int64_t, whole)
#define TO_LINES(name, which)                                                                      \
  EXTERN void _FortranA##name##Dim(struct descriptor *result, argument array, int dim,             \
                                   SOURCE_LINE, argument mask) {                                   \
    fold_lines(result, FOLD(which, .mask = mask), dim, 0);                                         \
  }
#define OF_BITS(name, which) TO_INTEGERS(name, which) TO_LINES(name, which)
#define OF_NUMBERS(name, which)                                                                    \
  TO_INTEGERS(name##Integer, which)                                                                \
  TO_VALUE(name##Real4, which, float, real)                                                        \
  TO_VALUE(name##Real8, which, double, real)                                                       \
  TO_LINES(name, which)

OF_NUMBERS(Sum, SUM)
OF_NUMBERS(Product, PRODUCT)
OF_NUMBERS(Maxval, MAXIMUM)
OF_NUMBERS(Minval, MINIMUM)
TO_COMPLEX(SumComplex4, SUM, float)
TO_COMPLEX(SumComplex8, SUM, double)
TO_COMPLEX(ProductComplex4, PRODUCT, float)
TO_COMPLEX(ProductComplex8, PRODUCT, double)
OF_BITS(IAll, AND)
OF_BITS(IAny, OR)
OF_BITS(IParity, XOR)

#define UNMASKED(name, which, type, part)                                                          \
  EXTERN type _FortranA##name(argument array, SOURCE_LINE, int dim) {                              \
    return (type)fold_all(FOLD(which)).value.part;                                                 \
  }
#define UNMASKED_LINES(name, which)                                                                \
  EXTERN void _FortranA##name##Dim(struct descriptor *result, argument array, int dim,             \
                                   SOURCE_LINE) {                                                  \
    fold_lines(result, FOLD(which), dim, 0);                                                       \
  }
UNMASKED(All, AND, bool, whole)
UNMASKED(Any, OR, bool, whole)
UNMASKED(Parity, XOR, bool, whole)
UNMASKED(Count, SUM, int64_t, whole)
UNMASKED(Norm2_4, NORM, float, real)
UNMASKED(Norm2_8, NORM, double, real)
UNMASKED_LINES(All, AND)
UNMASKED_LINES(Any, OR)
UNMASKED_LINES(Parity, XOR)
UNMASKED_LINES(Norm2, NORM)

EXTERN void _FortranACountDim(struct descriptor *result, argument array, int dim, int kind,
                              SOURCE_LINE) {
  fold_lines(result, FOLD(SUM), dim, kind);
}

#define TO_POSITION(name, which)                                                                   \
  EXTERN void _FortranA##name(struct descriptor *result, argument array, int kind, SOURCE_LINE,    \
                              argument mask, bool back) {                                          \
    locate(result, FOLD(which, .mask = mask, .wants_last = back), kind);                           \
  }
#define TO_POSITIONS(name, which)                                                                  \
  TO_POSITION(name##Integer1, which)                                                               \
  TO_POSITION(name##Integer2, which)                                                               \
  TO_POSITION(name##Integer4, which)                                                               \
  TO_POSITION(name##Integer8, which)                                                               \
  TO_POSITION(name##Real4, which)                                                                  \
  TO_POSITION(name##Real8, which)                                                                  \
  EXTERN void _FortranA##name##Dim(struct descriptor *result, argument array, int kind, int dim,   \
                                   SOURCE_LINE, argument mask, bool back) {                        \
    fold_lines(result, FOLD(which, .mask = mask, .wants_last = back), dim, kind);                  \
  }
TO_POSITIONS(Maxloc, MAXIMUM)
TO_POSITIONS(Minloc, MINIMUM)

EXTERN void _FortranAFindloc(struct descriptor *result, argument array, argument sought, int kind,
                             SOURCE_LINE, argument mask, bool back) {
  locate(result, (struct fold){FIND, array, mask, sought, back}, kind);
}

EXTERN void _FortranAFindlocDim(struct descriptor *result, argument array, argument sought,
                                int kind, int dim, SOURCE_LINE, argument mask, bool back) {
  fold_lines(result, (struct fold){FIND, array, mask, sought, back}, dim, kind);
}

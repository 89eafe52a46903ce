// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The intrinsics and comparisons of strings of kind 1.
#include "fortran/assignment.h"

typedef const struct descriptor *argument;

// The shorter counts as filled up with blanks.
EXTERN int _FortranACharacterCompareScalar1(const unsigned char *a, const unsigned char *b,
                                            size_t a_size, size_t b_size) {
  for (size_t i = 0; i < a_size || i < b_size; i++) {
    int x = i < a_size ? a[i] : ' ', y = i < b_size ? b[i] : ' ';
    if (x != y)
      return x < y ? -1 : 1;
  }
  return 0;
}

EXTERN size_t _FortranAIndex1(const unsigned char *text, size_t size, const unsigned char *part,
                              size_t part_size, bool back) {
  for (size_t i = 0; i + part_size <= size; i++) {
    size_t place = back ? size - part_size - i : i;
    if (_FortranACharacterCompareScalar1(text + place, part, part_size, part_size) == 0)
      return place + 1;
  }
  return 0;
}

// The position, from 1, of the first or last character that is in the set, or is not.
static size_t find(const char *text, size_t size, const char *set, size_t set_size, bool back,
                   bool is_in_set) {
  for (size_t i = 0; i < size; i++) {
    size_t place = back ? size - 1 - i : i, member = 0;
    while (member < set_size && set[member] != text[place])
      member++;
    if ((member < set_size) == is_in_set)
      return place + 1;
  }
  return 0;
}

EXTERN size_t _FortranAScan1(const char *text, size_t size, const char *set, size_t set_size,
                             bool back) {
  return find(text, size, set, set_size, back, true);
}

EXTERN size_t _FortranAVerify1(const char *text, size_t size, const char *set, size_t set_size,
                               bool back) {
  return find(text, size, set, set_size, back, false);
}

static void allocate_strings(struct descriptor *result, argument model, size_t size) {
  if (model->type != TYPE_CHARACTER)
    __ompwave_stop("on the device, trim, adjustl, adjustr and repeat take only strings of kind 1");
  __ompwave_establish(result, TYPE_CHARACTER, size, model->rank);
#pragma nounroll
  for (int i = 0; i < model->rank; i++)
    set_extent(result, i, extent_of(model, i));
  __ompwave_allocate_elements(result);
}

EXTERN void _FortranATrim(struct descriptor *result, argument text, SOURCE_LINE) {
  allocate_strings(result, text, find(text->base, text->element_size, " ", 1, true, false));
  __ompwave_copy_element(result->base, text->base, result->element_size);
}

static void adjust(struct descriptor *result, argument texts, bool to_right) {
  size_t size = texts->element_size;
  allocate_strings(result, texts, size);
  for (int64_t i = 0, count = __ompwave_element_count(texts); i < count; i++) {
    const char *from = __ompwave_element(texts, i);
    char *to = __ompwave_element(result, i);
    size_t edge = find(from, size, " ", 1, to_right, false);
    if (to_right || edge == 0) {
      __ompwave_copy_padded(to, size - edge, from, 0);
      __ompwave_copy_element(to + size - edge, from, edge);
    } else {
      __ompwave_copy_padded(to, size, from + edge - 1, size - edge + 1);
    }
  }
}

EXTERN void _FortranAAdjustl(struct descriptor *result, argument texts, SOURCE_LINE) {
  adjust(result, texts, false);
}

EXTERN void _FortranAAdjustr(struct descriptor *result, argument texts, SOURCE_LINE) {
  adjust(result, texts, true);
}

EXTERN void _FortranARepeat(struct descriptor *result, argument text, int64_t copies, SOURCE_LINE) {
  if (copies < 0)
    __ompwave_stop("the argument NCOPIES of repeat is negative");
  size_t size = text->element_size;
  allocate_strings(result, text, copies * size);
  for (int64_t i = 0; i < copies; i++)
    __ompwave_copy_element(result->base + i * size, text->base, size);
}

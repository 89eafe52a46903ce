// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Walks the components of objects, by the tables that flang makes for each derived type. Their
// layouts are those of its module __fortran_type_info.
#include "fortran/derived_types.h"

#include "libc/malloc.h"

// A Fortran pointer within a table.
#define POINTER(target, rank, addenda)                                                             \
  struct {                                                                                         \
    const target *base;                                                                            \
    uint64_t header[2];                                                                            \
    struct dimension dimensions[rank];                                                             \
    struct addendum addendum[addenda];                                                             \
  }

enum genre { DATA = 1, POINTER_COMPONENT, ALLOCATABLE };
enum category { INTEGER, UNSIGNED, REAL, COMPLEX, CHARACTER, LOGICAL, DERIVED };

struct value {
  uint8_t genre;
  int64_t number;
};

struct component {
  POINTER(char, 0, 0) name;
  uint8_t genre, category, kind, rank;
  int64_t offset;
  struct value length;
  POINTER(struct derived_type, 0, 1) type;
  POINTER(struct value, 1, 1) length_parameters;
  POINTER(struct value, 2, 1) bounds; // the lower and upper of each dimension
  const char *initial;
};
_Static_assert(sizeof(struct component) == 256, "flang's table of components");

struct procedure_component {
  POINTER(char, 0, 0) name;
  int64_t offset;
  void *initial;
};

struct derived_type {
  POINTER(void, 1, 1) bindings;
  POINTER(char, 0, 0) name;
  size_t size;
  POINTER(void, 0, 1) uninstantiated;
  POINTER(void, 1, 0) kind_parameters, length_parameter_kinds;
  POINTER(struct component, 1, 1) components;
  POINTER(struct procedure_component, 1, 1) procedures;
  POINTER(void, 1, 1) special_bindings;
  uint32_t special_binding_bits;
  bool has_parent, needs_no_initialisation, needs_no_destruction, needs_no_finalisation,
      has_no_defined_assignment;
};
_Static_assert(sizeof(struct derived_type) == 440, "flang's table of a type");

DEVICE size_t __ompwave_size_of_type(const struct derived_type *type) { return type->size; }

DEVICE bool __ompwave_owns_memory(const struct derived_type *type) {
  if (!type->has_no_defined_assignment)
    __ompwave_stop("ompwave cannot assign a Fortran object that needs a defined assignment");
  return !type->needs_no_destruction;
}

static int64_t element_count(const struct component *component) {
  int64_t count = 1;
#pragma nounroll
  for (const struct value *bound = component->bounds.base;
       bound < component->bounds.base + 2L * component->rank; bound += 2)
    count *= __builtin_elementwise_max(bound[1].number - bound[0].number + 1, (int64_t)0);
  return count;
}

static size_t element_size(const struct component *component) {
  switch (component->category) {
  case DERIVED:
    return component->type.base ? component->type.base->size : 0;
  case CHARACTER:
    return component->kind * (size_t)component->length.number;
  default:
    return (size_t)component->kind << (component->category == COMPLEX);
  }
}

static int8_t type_code(const struct component *component) {
  switch (component->category) {
  case REAL:
    return component->kind == 4 ? TYPE_REAL_4 : TYPE_REAL_8;
  case COMPLEX:
    return component->kind == 4 ? TYPE_COMPLEX_4 : TYPE_COMPLEX_8;
  case CHARACTER:
    return TYPE_CHARACTER;
  case LOGICAL:
    return (int8_t)(component->kind == 1 ? TYPE_LOGICAL_1
                                         : TYPE_LOGICAL_2 + __builtin_ctz(component->kind) - 1);
  case DERIVED:
    return TYPE_DERIVED;
  default:
    return integer_type(component->kind);
  }
}

// Objects that lie side by side, and how far their treatment has come.
struct objects {
  const struct derived_type *type;
  char *next;
  int64_t left, component;
  char *block; // to free afterwards
};

static void disassociate(struct descriptor *array, const struct component *component) {
  __ompwave_establish(array, type_code(component), element_size(component), component->rank);
  if (component->genre == POINTER_COMPONENT)
    array->attribute = IS_POINTER;
  if (component->category == DERIVED) {
    array->flags = HAS_ADDENDUM;
    *addendum_of(array) = (struct addendum){component->type.base, 0};
  }
}

// Gives the objects within the component that are still to be treated.
static struct objects treat_component(char *place, const struct component *component,
                                      enum treatment treatment) {
  struct descriptor *array = (struct descriptor *)place;
  if (component->genre > ALLOCATABLE)
    __ompwave_stop("ompwave has no Fortran types with length parameters on the device");
  if (component->genre == DATA) {
    int64_t count = element_count(component);
    if (treatment != INITIALISE || !component->initial)
      return (struct objects){.type = component->type.base, .next = place, .left = count};
    __ompwave_copy_element(place, component->initial, count * element_size(component));
  } else if (treatment == INITIALISE) {
    if (component->initial)
      __ompwave_copy_descriptor(array, (const struct descriptor *)component->initial);
    else
      disassociate(array, component);
  } else if (component->genre == ALLOCATABLE && array->base) {
    char *old = array->base;
    int64_t count = __ompwave_element_count(array);
    if (treatment == DESTROY) {
      array->base = NULL;
      return (struct objects){derived_type_of(array), old, count, 0, old};
    }
    __ompwave_allocate_elements(array);
    __ompwave_copy_element(array->base, old, count * array->element_size);
    return (struct objects){derived_type_of(array), array->base, count, 0, NULL};
  }
  return (struct objects){0};
}

static bool needs(const struct derived_type *type, enum treatment treatment) {
  if (type && treatment == DESTROY && !type->needs_no_finalisation)
    __ompwave_stop("ompwave cannot call a Fortran type's final subroutine on the device");
  return type &&
         !(treatment == INITIALISE ? type->needs_no_initialisation : type->needs_no_destruction);
}

static void initialise_procedures(char *object, const struct derived_type *type) {
#pragma nounroll
  for (int64_t i = 0; i < type->procedures.dimensions[0].extent; i++)
    *(void **)(object + type->procedures.base[i].offset) = type->procedures.base[i].initial;
}

// A recursion would give every kernel that assigns an array a stack of unknown size.
DEVICE NOINLINE void __ompwave_treat_objects(const struct descriptor *objects,
                                             enum treatment treatment) {
  enum { DEEPEST = 16 };
  struct objects path[DEEPEST];
  const struct derived_type *type = derived_type_of(objects);
  int64_t count = objects->base && needs(type, treatment) ? __ompwave_element_count(objects) : 0;
  for (int64_t number = 0; number < count; number++) {
    path[0] = (struct objects){.type = type, .next = __ompwave_element(objects, number), .left = 1};
    for (int depth = 0; depth >= 0;) {
      struct objects *at = &path[depth];
      if (at->left == 0 || !needs(at->type, treatment)) {
        free(at->block);
        depth--;
      } else if (at->component == at->type->components.dimensions[0].extent) {
        if (treatment == INITIALISE)
          initialise_procedures(at->next, at->type);
        *at = (struct objects){at->type, at->next + at->type->size, at->left - 1, 0, at->block};
      } else if (++depth < DEEPEST) {
        const struct component *component = &at->type->components.base[at->component++];
        path[depth] = treat_component(at->next + component->offset, component, treatment);
      } else {
        __ompwave_stop("the components of a Fortran object lie more than 15 deep");
      }
    }
  }
}

EXTERN void _FortranAInitialize(const struct descriptor *objects, SOURCE_LINE) {
  treat(objects, INITIALISE);
}

EXTERN void _FortranADestroy(const struct descriptor *objects) { treat(objects, DESTROY); }

EXTERN void _FortranADestroyWithoutFinalization(const struct descriptor *objects) {
  treat(objects, DESTROY);
}

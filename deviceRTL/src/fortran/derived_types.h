// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an object of a derived type needs beyond its bytes. All do nothing for other types.
#ifndef OMPWAVE_FORTRAN_DERIVED_TYPES_H
#define OMPWAVE_FORTRAN_DERIVED_TYPES_H

#include "fortran/descriptor.h"

enum treatment {
  INITIALISE, // gives components their default values
  UNSHARE,    // gives a copy of an object's bytes allocatable components of its own
  DESTROY,    // deallocates its components
};
DEVICE void __ompwave_treat_objects(const struct descriptor *objects, enum treatment treatment);

INLINE void treat(const struct descriptor *objects, enum treatment treatment) {
  if (derived_type_of(objects))
    __ompwave_treat_objects(objects, treatment);
}

DEVICE size_t __ompwave_size_of_type(const struct derived_type *type);

// Whether assigning it is more than copying its bytes.
DEVICE bool __ompwave_owns_memory(const struct derived_type *type);

#endif

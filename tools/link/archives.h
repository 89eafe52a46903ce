// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes clang-linker-wrapper take device code from static libraries as a linker takes host code.
#ifndef OMPWAVE_LINK_ARCHIVES_H
#define OMPWAVE_LINK_ARCHIVES_H

#include "inputs.h"

// Rewrites the command line so that the wrapper sees each archive of device code exactly once.
void show_each_archive_once(const struct inputs *inputs);

// The wrapper takes an archive's code only for chips that some object file has code for. If no
// object file has any, this has `clang` compile an empty one for the archives' chips. Else null.
const char *make_object_for_archives(const struct inputs *inputs, const char *clang);

#endif

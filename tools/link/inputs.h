// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The object files and libraries of a link.
#ifndef OMPWAVE_LINK_INPUTS_H
#define OMPWAVE_LINK_INPUTS_H

#include "words.h"

struct input {
  const char **argument; // its place on the command line: a path, or -lNAME
  const char *path;      // null for a library that was not found
  bool is_archive;
  bool is_whole;  // it follows --whole-archive
  bool is_static; // it follows -Bstatic
};

struct inputs {
  struct input *items;
  size_t count;
};

// The result points into `arguments`, which must not grow while it is in use.
struct inputs find_inputs(struct words *arguments);

#endif

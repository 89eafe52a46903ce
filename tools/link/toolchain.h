// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the folders and programs that the link step works with.
#ifndef OMPWAVE_LINK_TOOLCHAIN_H
#define OMPWAVE_LINK_TOOLCHAIN_H

#include "words.h"

struct toolchain {
  int clang_version;
  const char *device_folder; // lib/ompwave/clang-N, which holds this program
  const char *host_folder;   // lib, which holds libomptarget.so
  const char *wrapper;       // clang's own clang-linker-wrapper
  const char *clang;
};

// `self` is the path by which this program was run.
struct toolchain find_toolchain(const char *self, const struct words *arguments);

// The linker that the compiler would have run, had it not found `self` under that linker's name.
// Also takes `self` off COMPILER_PATH, where the device link would find it again.
const char *find_host_linker(const char *self);

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The options that ompwave adds to the link of device code.
#ifndef OMPWAVE_LINK_DEVICE_OPTIONS_H
#define OMPWAVE_LINK_DEVICE_OPTIONS_H

#include "words.h"

// Adds to what goes `before` the `given` arguments, where those override it, and `after` them.
void add_device_options(int clang_version, const struct words *given, struct words *before,
                        struct words *after);

#endif

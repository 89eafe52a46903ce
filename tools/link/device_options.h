// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The options that ompwave adds to the link of device code.
#ifndef OMPWAVE_LINK_DEVICE_OPTIONS_H
#define OMPWAVE_LINK_DEVICE_OPTIONS_H

#include "toolchain.h"

// Adds to what goes `before` the `given` arguments, where those override it, and `after` them.
void add_device_options(int clang_version, bool has_passes, const struct words *given,
                        struct words *before, struct words *after);

// Removes the option by which clang-N-plain.cfg asks for no passes, and tells whether it was there.
bool take_refusal_of_passes(struct words *given);

// Loads the passes into the device link, if they were built for this clang.
void add_passes(const struct toolchain *tools, struct words *command);

#endif

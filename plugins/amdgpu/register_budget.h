// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that calls through a pointer is given the registers that its own image's functions need.
// A function of another image may need more: up to what the compiler allows any function.
#ifndef OMPWAVE_REGISTER_BUDGET_H
#define OMPWAVE_REGISTER_BUDGET_H

#include "code_object.h"

// This is in the table.
enum status amdgpu_allow_calls_out(void *bytes, size_t size);

// Where accumulators share the file, the compiler can give them to a kernel and vector registers to
// its callee, so that its largest team has no room for both.
uint32_t largest_team_that_fits(const char *chip, const struct kernel_resources *resources);

bool has_registers_for_any_callee(const struct code_object *object,
                                  const struct kernel_metadata *kernel);

#endif

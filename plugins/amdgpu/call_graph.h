// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds what a code object's metadata does not say of its kernels: which must run one thread on
// each wave, and which recurse.
#ifndef OMPWAVE_CALL_GRAPH_H
#define OMPWAVE_CALL_GRAPH_H

#include "code_object.h"

// Sets resources.thread_per_wave of each kernel that can reach WAITING_FUNCTION_SYMBOL, and
// resources.dynamic_stack of each that can reach a cycle of calls.
enum status follow_calls(struct code_object *object);

#endif

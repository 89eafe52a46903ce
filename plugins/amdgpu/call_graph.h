// Finds the kernels of a code object that must run one thread on each wave.
#ifndef OMPWAVE_CALL_GRAPH_H
#define OMPWAVE_CALL_GRAPH_H

#include "code_object.h"

// Sets resources.thread_per_wave of each kernel that can reach WAITING_FUNCTION_SYMBOL.
enum status find_waiting_kernels(struct code_object *object);

#endif

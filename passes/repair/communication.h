// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whether one thread of a parallel region can see what another writes to a variable.
#ifndef OMPWAVE_PASSES_COMMUNICATION_H
#define OMPWAVE_PASSES_COMMUNICATION_H

#include "repair/address_flow.h"

namespace ompwave {

// False only if a program without races cannot tell one variable from a copy for each thread.
bool threads_communicate(CallInst &fork, const AddressFlow &flow);

} // namespace ompwave

#endif

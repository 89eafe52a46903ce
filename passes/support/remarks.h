// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the passes tell the user.
#ifndef OMPWAVE_PASSES_REMARKS_H
#define OMPWAVE_PASSES_REMARKS_H

#include "support/llvm.h"

namespace ompwave {

// For -Rpass=ompwave and -Rpass-missed=ompwave, at the source line of `place`.
void remark(const Instruction &place, const Twine &what);
void remark_missed(const Instruction &place, const Twine &what_and_why);

// An error, for a fault of the compiler that a pass sees and cannot mend.
void refuse(const Instruction &place, const Twine &what_and_instead);

// For a form that is wrong only in some runs.
void warn(const Instruction &place, const Twine &what_and_instead);

} // namespace ompwave

#endif

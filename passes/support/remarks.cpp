// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Remarks, which the compiler prints if it was asked to.
#include "support/remarks.h"

namespace ompwave {

static constexpr const char *PASS_NAME = "ompwave";

void remark(const Instruction &place, const Twine &what) {
  place.getContext().diagnose(OptimizationRemark(PASS_NAME, "Changed", &place) << what.str());
}

void remark_missed(const Instruction &place, const Twine &what_and_why) {
  place.getContext().diagnose(OptimizationRemarkMissed(PASS_NAME, "Left", &place)
                              << what_and_why.str());
}

} // namespace ompwave

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Errors, and remarks, which the compiler prints if it was asked to.
#include "support/remarks.h"

#include <llvm/Support/Regex.h>

namespace ompwave {

static constexpr const char *PASS_NAME = "ompwave";

void remark(const Instruction &place, const Twine &what) {
  place.getContext().diagnose(OptimizationRemark(PASS_NAME, "Changed", &place) << what.str());
}

void remark_missed(const Instruction &place, const Twine &what_and_why) {
  place.getContext().diagnose(OptimizationRemarkMissed(PASS_NAME, "Left", &place)
                              << what_and_why.str());
}

// Without -g, the only line that is known of a construct is in the name of its kernel.
static void report(const Instruction &place, const Twine &what_and_instead,
                   DiagnosticSeverity severity) {
  const Function &function = *place.getFunction();
  std::string message = what_and_instead.str();
  SmallVector<StringRef> parts;
  if (!place.getDebugLoc() &&
      Regex("^__omp_offloading_.*_l([0-9]+)").match(function.getName(), &parts))
    message = ("in the target region at line " + parts[1] + ": " + message).str();
  place.getContext().diagnose(
      DiagnosticInfoUnsupported(function, "ompwave: " + message, place.getDebugLoc(), severity));
}

void refuse(const Instruction &place, const Twine &what_and_instead) {
  report(place, what_and_instead, DS_Error);
}

void warn(const Instruction &place, const Twine &what_and_instead) {
  report(place, what_and_instead, DS_Warning);
}

} // namespace ompwave

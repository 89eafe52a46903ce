// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hides clang's header of this name. It replaces std::complex's functions on the device by textbook
// formulas, which lose digits, overflow early and have wrong signs. libstdc++'s own call C's.

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Goes into a program whose device code has AddressSanitizer's checks: what the host's runtime must
// know to run beside a GPU's driver. The program's own definitions and ASAN_OPTIONS overrule these.
#define DEFAULT __attribute__((weak, visibility("default")))

// NVIDIA's driver needs addresses in the range that the runtime would keep empty.
DEFAULT const char *__asan_default_options(void) {
  return "protect_shadow_gap=0:print_suppressions=0";
}

// The drivers are never shut down.
DEFAULT const char *__lsan_default_suppressions(void) {
  return "leak:libcuda.so\nleak:libhsa-runtime64.so\nleak:libhsakmt.so\n";
}

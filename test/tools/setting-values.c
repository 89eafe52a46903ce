// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sizes, masks and switches are read as users type them, and anything else is refused.
//
// RUN: %cc %s %root/libomptarget/support/setting_values.c -o %t && %t
#include "support/setting_values.h"

#include "check.h"

#define REFUSED (-1LL)

static long long size_of(const char *text) {
  uint64_t size;
  return parse_size(text, &size) ? (long long)size : REFUSED;
}

static long long mask_of(const char *text) {
  uint32_t mask;
  return parse_mask(text, &mask) ? (long long)mask : REFUSED;
}

static long long switch_of(const char *text) {
  bool on;
  return parse_switch(text, &on) ? on : REFUSED;
}

int main(void) {
  EXPECT_EQ(size_of("0"), 0);
  EXPECT_EQ(size_of("4096"), 4096);
  EXPECT_EQ(size_of("+010"), 10);
  EXPECT_EQ(size_of("0X1b"), 27);
  EXPECT_EQ(size_of("512 bytes"), 512);
  EXPECT_EQ(size_of("64k"), 64 << 10);
  EXPECT_EQ(size_of(" 64 MB\n"), 64 << 20);
  EXPECT_EQ(size_of("8Gi"), 8LL << 30);
  EXPECT_EQ(size_of("1.5 gib"), 3LL << 29);
  EXPECT_EQ(size_of(".5M"), 1 << 19);
  EXPECT_EQ(size_of("2T"), 2LL << 40);
  const char *no_sizes[] = {
      "",     " ",    "-1", "M",   ".",    "1.5",       "1 2",
      "64MM", "64 X", "0x", "1e6", "1,5G", "16777216T", "18446744073709551616"};
  for (size_t i = 0; i < sizeof no_sizes / sizeof *no_sizes; i++)
    check_equal(size_of(no_sizes[i]), REFUSED, no_sizes[i], __LINE__);

  EXPECT_EQ(mask_of(" 17 "), 17);
  EXPECT_EQ(mask_of("0x3F"), 63);
  EXPECT_EQ(mask_of("-1"), UINT32_MAX);
  EXPECT_EQ(mask_of("All"), UINT32_MAX);
  EXPECT_EQ(mask_of("4294967296"), REFUSED);
  EXPECT_EQ(mask_of("1k"), REFUSED);

  EXPECT_EQ(switch_of(" TRUE "), true);
  EXPECT_EQ(switch_of("On"), true);
  EXPECT_EQ(switch_of("2"), true);
  EXPECT_EQ(switch_of("no"), false);
  EXPECT_EQ(switch_of("0"), false);
  EXPECT_EQ(switch_of("truly"), REFUSED);
  return finish();
}

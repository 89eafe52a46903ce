// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An image fits the devices that can run it, and the more specific of two images fits better.
//
// RUN: %cc %s %objects(ompwave_plugins) -lelf -o %t && %t
#include "amdgpu/table.h"
#include "check.h"
#include "cuda/table.h"
#include "plugin.h"

int main(void) {
  int (*amd)(const char *, const char *) = amdgpu_plugin.image_fit;
  const char *mi210 = "gfx90a:sramecc+:xnack-";
  EXPECT(amd("gfx90a", mi210) > 0);
  EXPECT(amd("gfx90a:xnack-", mi210) > amd("gfx90a", mi210));
  EXPECT(amd(mi210, mi210) > amd("gfx90a:sramecc+", mi210));
  EXPECT_EQ(amd("gfx90a:xnack+", mi210), 0);
  EXPECT_EQ(amd("gfx90a:sramecc-:xnack-", mi210), 0);
  EXPECT_EQ(amd("gfx90", mi210), 0);
  EXPECT_EQ(amd("gfx908", mi210), 0);
  EXPECT_EQ(amd("gfx9-generic", mi210), 0);
  EXPECT_EQ(amd("gfx1100:xnack-", "gfx1100"), 0);
  EXPECT(amd("gfx11-generic", "gfx1151") > 0);
  EXPECT(amd("gfx906", "gfx906:sramecc+:xnack-") >
         amd("gfx9-generic:xnack-", "gfx906:sramecc+:xnack-"));

  int (*nvidia)(const char *, const char *) = cuda_plugin.image_fit;
  EXPECT(nvidia("sm_80", "sm_86") > 0);
  EXPECT(nvidia("sm_86", "sm_86") > nvidia("sm_80", "sm_86"));
  EXPECT(nvidia("sm_90a", "sm_90") > nvidia("sm_90", "sm_90"));
  EXPECT_EQ(nvidia("sm_86", "sm_80"), 0);
  EXPECT_EQ(nvidia("sm_80", "sm_90"), 0);
  EXPECT_EQ(nvidia("sm_100a", "sm_103"), 0);
  EXPECT_EQ(nvidia("gfx90a", "sm_90"), 0);
  return finish();
}

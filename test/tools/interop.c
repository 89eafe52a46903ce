// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An interop object answers each query, keeps to its dependences, and has a queue of its own.
//
// RUN: %compile-and-run
// RUN: not %t wrong-device 2>&1 | FileCheck %s
// CHECK: ompwave: the interop object belongs to device 0, not to device 1
// SWEEP: clang
#include "check.h"

#include <string.h>

static void check_properties(omp_interop_t object) {
  int code;
  EXPECT_EQ(omp_get_interop_int(object, omp_ipr_device_num, &code), 0);
  EXPECT_EQ(code, omp_irc_success);
  const char *runtime = omp_get_interop_str(object, omp_ipr_fr_name, NULL);
  int is_hsa = strcmp(runtime, "hsa") == 0;
  EXPECT(is_hsa || strcmp(runtime, "cuda_driver") == 0);
  EXPECT_EQ(omp_get_interop_int(object, omp_ipr_fr_id, NULL), is_hsa ? 7 : omp_ifr_cuda_driver);
  EXPECT_EQ(omp_get_interop_int(object, omp_ipr_vendor, NULL), is_hsa ? 1 : 11);
  EXPECT(
      !strcmp(omp_get_interop_str(object, omp_ipr_vendor_name, NULL), is_hsa ? "amd" : "nvidia"));
  EXPECT(omp_get_interop_ptr(object, omp_ipr_targetsync, &code) && code == omp_irc_success);
  omp_get_interop_ptr(object, omp_ipr_device, &code);
  EXPECT_EQ(code, omp_irc_success);
  EXPECT(!strcmp(omp_get_interop_name(object, omp_ipr_device_context), "device_context"));
  EXPECT(!strcmp(omp_get_interop_type_desc(object, omp_ipr_device_num), "int"));

  EXPECT(!omp_get_interop_ptr(object, omp_ipr_fr_name, &code) && code == omp_irc_type_str);
  EXPECT(strstr(omp_get_interop_rc_desc(object, code), "omp_get_interop_str"));
  EXPECT(!omp_get_interop_str(object, omp_ipr_vendor, &code) && code == omp_irc_type_int);
  omp_interop_property_t beyond = omp_get_num_interop_properties(object);
  EXPECT(!omp_get_interop_int(object, beyond, &code) && code == omp_irc_out_of_range);
  EXPECT(!omp_get_interop_name(object, beyond));
  EXPECT(!omp_get_interop_int(omp_interop_none, omp_ipr_vendor, &code) && code == omp_irc_empty);
}

int main(int argc, char **argv) {
  int used_device = argc > 1 && strcmp(argv[1], "wrong-device") == 0;
  omp_interop_t first = omp_interop_none, second = omp_interop_none;
  int value = 0;
#pragma omp target nowait depend(out : value) map(tofrom : value)
  value++;
#pragma omp interop init(targetsync : first) depend(in : value)
  EXPECT_EQ(value, 1);
  check_properties(first);

#pragma omp interop init(target, targetsync : second) device(0)
  EXPECT(omp_get_interop_ptr(first, omp_ipr_targetsync, NULL) !=
         omp_get_interop_ptr(second, omp_ipr_targetsync, NULL));

#pragma omp target nowait depend(out : value) map(tofrom : value)
  value++;
#pragma omp interop use(first) depend(inout : value) device(used_device)
  EXPECT_EQ(value, 2);

#pragma omp interop destroy(first) destroy(second)
  EXPECT(first == omp_interop_none && second == omp_interop_none);
#pragma omp interop destroy(first)

  // A destroyed object gives its queue back.
  for (int round = 0; round < 20; round++) {
#pragma omp interop init(targetsync : first) init(targetsync : second)
    EXPECT(omp_get_interop_ptr(first, omp_ipr_targetsync, NULL) !=
           omp_get_interop_ptr(second, omp_ipr_targetsync, NULL));
#pragma omp interop destroy(first) destroy(second)
  }

#pragma omp interop init(target : first) device(omp_get_initial_device())
  EXPECT(first == omp_interop_none);
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each conversion prints, and printf returns, the same on the device as on the host.
// RUN: %compile -Wno-format && %t host > host.txt && %t > device.txt && diff host.txt device.txt
// RUN: FileCheck %s < device.txt
// RUN: %compile -Wno-format -O0 && %t | diff host.txt -
// RUN: %if full %{ %compile -Wno-format -D_FORTIFY_SOURCE=2 && %t | diff host.txt - %}
// SWEEP: wave
// FULL-SWEEP: arch, clang
// TIDY: -Wno-format
// CHECK: -7 42 4294967295 10 ff FF| 25
#include "check.h"

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SHOW(...) printf("| %d\n", printf(__VA_ARGS__))

#pragma omp begin declare target
static char long_text[3000];

static void show_all(void) {
  SHOW("%d %i %u %o %x %X", -7, 42, UINT_MAX, 8, 255, 255);
  SHOW("%hhd %hhu %hd %hu", 300, 300, 70000, 70000);
  SHOW("%d %ld %d %lld %llx %zu %td %jd", 1, LONG_MIN, 2, LLONG_MAX, ~0ULL, (size_t)1 << 40,
       (ptrdiff_t)-3, (intmax_t)-4);
  SHOW("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%#o] [%.3d] [%.0d]", 1, 2, 3, 4, 5, 6, 7, 8, 0);
  SHOW("[%*d] [%*d] [%.*d] [%*.*f] [%.*f]", 4, 1, -4, 2, 3, 3, 9, 2, 3.14159, -1, 0.5);
  SHOW("%f %e %g %a %F %E %G %A %lf", 1.5, 1e100, 0.0001, 0.75, 2.5, 1e-300, 1e-10, 3.0, 0.1F);
  SHOW("%f %g %f %.30f %#.0f %g", INFINITY, -INFINITY, 1e300, 0.1, 2.0, 4.9e-324);
  SHOW("%c%c [%3c] %% %p %p", 'o', 'k', 'x', (void *)0x1234, NULL);
  SHOW("[%s] [%8s] [%-8s] [%.2s] [%.*s] [%s]", "a", "b", "c", "def", 0, "g", "");
  SHOW("%ls %lc [%.2ls]", L"wide", L'w', L"wide");
  SHOW("%2$s %1$d %3$*1$.*4$f %2$s", 7, "two", 2.5, 2);
  SHOW("%s", (char *)NULL);
  SHOW("%y and %d", 1);
  SHOW("%c", 0);
  SHOW("");
  SHOW("no arguments");

  const char unterminated[3] = {'x', 'y', 'z'};
  SHOW("%.3s", unterminated);
  for (size_t i = 0; i < sizeof long_text - 1; i++)
    long_text[i] = (char)('a' + i % 26);
  SHOW("%d %s %d", 1, long_text, 2);
  SHOW(long_text);
  for (int length = 100; length < 116; length++) // around the end of a slot of the ring
    SHOW("%.*s%d", length, long_text, length);

  EXPECT(puts("100% %s") >= 0);
  EXPECT_EQ(putchar('p' + 256), 'p');
  EXPECT_EQ(putchar('\n'), '\n');
}
#pragma omp end declare target

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target if (argc == 1)
  show_all();
  return finish_on_device();
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region that maps eight arrays of 256 bytes to the device and back. With -DIN_TURN, it
// reads each only after it has written the one before.
#include "../timing.h"

enum { N = 64 };
static int a[N], b[N], c[N], d[N], e[N], f[N], g[N], h[N];

static void run(void) {
#pragma omp target teams distribute parallel for map(tofrom : a, b, c, d, e, f, g, h)
  for (int i = 0; i < N; i++) {
#ifdef IN_TURN
    a[i] += i, b[i] += i, c[i] += i, d[i] += i, e[i] += i, f[i] += i, g[i] += i, h[i] += i;
#else
    int sum = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i];
    a[i] = b[i] = c[i] = d[i] = e[i] = f[i] = g[i] = h[i] = sum / 8 + i;
#endif
  }
}

int main(int argc, char **argv) {
  int runs = measure(argc, argv, run);
  const int *arrays[] = {a, b, c, d, e, f, g, h};
  for (int k = 0; k < 8; k++)
    for (int i = 0; i < N; i++)
      require(arrays[k][i] == runs * i, "every array came back");
}

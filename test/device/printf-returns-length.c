// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf returns what the host's does, for seeded random conversions and for values at which
// rounding changes the length.
// RUN: %compile && %t %if full %{ 60000 %} %else %{ 3000 %} > /dev/null
#include "check.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct sample {
  char format[16];
  int width, precision;
  long integer;
  double real;
  int result;
};

#define PICK(array) (array)[lrand48() % (sizeof(array) / sizeof *(array))]
#define PRINT(function, ...)                                                                       \
  (sample->real != -1 ? function(__VA_ARGS__, sample->width, sample->precision, sample->real)      \
                      : function(__VA_ARGS__, sample->width, sample->precision, sample->integer))

static double random_real(void) {
  static const double borders[] = {0, 1, 0.5, 9.5, 9.95, 9.996, 9.999995, 9.9999999999, 1.25, 1.5};
  static const double scales[] = {1,   1,    1,    10,   100,   1e5,    1e6,    1e11, 1e13,
                                  0.1, 1e-3, 1e-4, 1e-5, 1e-20, 1e-100, 1e-320, 1e99, 1e308};
  return (lrand48() % 2 ? PICK(borders) : drand48() * 10) * PICK(scales) * (lrand48() % 4 ? 1 : -3);
}

static struct sample random_sample(void) {
  static const char *const flags[] = {"", "", "", "+", " ", "-", "0", "#", "+#"};
  static const char *const letters[] = {"f", "f",  "e",   "g",   "g", "G",  "a",  "d", "ld", "hd",
                                        "u", "lu", "hhi", "hhu", "x", "lX", "lo", "p", "c"};
  const char *letter = PICK(letters);
  struct sample sample = {.width = lrand48() % 3 ? 0 : (int)(lrand48() % 21) - 10,
                          .precision = (int)(lrand48() % 14) - 2,
                          .integer =
                              (long)((uint64_t)mrand48() << 32 ^ lrand48()) >> lrand48() % 64,
                          .real = strchr("fegGa", *letter) ? random_real() : -1};
  snprintf(sample.format, sizeof sample.format, "<%%%s*.*%s%%%%", PICK(flags), letter);
  return sample;
}

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  struct sample *samples = calloc(count, sizeof *samples);
  srand48(1);
  for (long i = 0; i < count; i++)
    samples[i] = random_sample();
#pragma omp target teams distribute parallel for map(samples[ : count])
  for (long i = 0; i < count; i++) {
    struct sample *sample = &samples[i];
    sample->result = PRINT(printf, sample->format);
  }
  for (struct sample *sample = samples; sample < samples + count; sample++) {
    char text[400];
    EXPECT_EQ(sample->result, PRINT(snprintf, text, sizeof text, sample->format));
    if (check_failure.line) {
      fprintf(stderr, "%s with precision %d gives %s\n", sample->format, sample->precision, text);
      break;
    }
  }
  free(samples);
  return finish_on_device();
}

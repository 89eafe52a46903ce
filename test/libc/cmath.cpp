// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of <cmath> and <complex> agrees with the host's, for each type of argument.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run %}
// RUN: %if full %{ %compile -std=c++20 && %t && %compile -std=c++20 -O0 && %t %}
#include <cmath>
#include <complex>

#include "Inputs/complex-functions.h"
#include "Inputs/real-functions.h"

#define STD(name) std::name

// Converts like an int, also from a number that is out of range.
static int to_int(double value) { return std::fabs(value) < 2e9 ? static_cast<int>(value) : 3; }

// NOLINTBEGIN(readability-function-size)
EVALUATOR(doubles, double, double, double, REAL_FUNCTIONS(PUT_REAL, STD))
EVALUATOR(floats, float, float, float, REAL_FUNCTIONS(PUT_REAL, STD))
EVALUATOR(of_int, int, float, double, REAL_FUNCTIONS(PUT_REAL, STD))
// NOLINTEND(readability-function-size)
EVALUATOR(other_doubles, double, double, double, OTHER_REAL_FUNCTIONS(PUT_REAL, STD, STD))
EVALUATOR(other_floats, float, float, float, OTHER_REAL_FUNCTIONS(PUT_REAL, STD, STD))

static void mixed(double x, double y, result *results) { of_int(to_int(x), y, results); }

static const char *const complex_names[] = {COMPLEX_FUNCTIONS(NAME_IN_C) "pow",
                                            "pow of a real",
                                            "pow to a real",
                                            "pow to an int",
                                            "log10",
                                            "norm",
                                            "polar",
                                            "quotient",
                                            nullptr};

template <class Real> static void complexes(double x, double y, result *results) {
  const std::complex<Real> z(x, y), other(1.5, -0.25);
  auto add = [&](std::complex<Real> value, double ulps) {
    results = put(results, value.real(), value.imag(), ulps,
                  leeway_at(z.real(), z.imag(), value.real(), value.imag()));
  };
#define ADD(c_name, name) add(std::name(z), 8);
  COMPLEX_FUNCTIONS(ADD)
  const double ulps = power_ulps(x, y);
  add(std::pow(z, other), ulps);
  add(std::pow(std::abs(z), other), ulps);
  add(std::pow(z, other.real()), ulps);
  add(std::complex<Real>(std::pow(z, 3)), ulps);
  add(std::log10(z), ulps);
  add(std::norm(z), ulps);
  add(std::polar(std::abs(z.real()), z.imag()), ulps);
  add(other / z, ulps);
}

int main() {
  SWEEP(doubles, real_names, false);
  SWEEP(floats, real_names, true);
  SWEEP(mixed, real_names, false);
  SWEEP(other_doubles, other_real_names, false);
  SWEEP(other_floats, other_real_names, true);
  SWEEP(complexes<double>, complex_names, false);
  SWEEP(complexes<float>, complex_names, true);
  return finish_on_device();
}

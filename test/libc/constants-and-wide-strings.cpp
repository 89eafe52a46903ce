// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each constant of <numbers> has an address, as have the orders, and std::wstring works.
// RUN: %compile -std=c++20 -O0 && %t
// TIDY: -std=c++20
#include "check.h"

#include <compare>
#include <numbers>
#include <ranges>
#include <string>
#include <tuple>

// clang-format off
#define EACH(X)                                                                                    \
  X(e) X(log2e) X(log10e) X(pi) X(inv_pi) X(inv_sqrtpi) X(ln2) X(ln10) X(sqrt2) X(sqrt3)           \
  X(inv_sqrt3) X(egamma) X(phi)
// clang-format on

template <typename T> static T through_address(const T &value) { return value; }

int main() {
#pragma omp target
  {
#define SAME(name) EXPECT(through_address(name) == (name));
#define ALL_TYPES(name)                                                                            \
  SAME(std::numbers::name) SAME(std::numbers::name##_v<double>) SAME(std::numbers::name##_v<float>)
    EACH(ALL_TYPES)
    EXPECT(std::is_lt(std::strong_order(1, 2)) && std::is_gt(std::weak_order(2, 1)));
    const std::tuple<int, int> pairs[] = {{1, 2}};
    EXPECT_EQ(*(pairs | std::views::elements<1>).begin(), 2);
    std::wstring text(3, L'x');
    text.insert(1, L"wide");
    EXPECT(text == L"xwidexx" && text.find(L'd') == 3 && text.find(L'q') == std::wstring::npos);
  }
  return finish_on_device();
}

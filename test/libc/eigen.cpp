// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Eigen's fixed-size matrices work in a region with no flag, and have the host's layout.
// RUN: %compile -isystem /usr/include/eigen3 && %t
// RUN: %if full %{ %compile -isystem /usr/include/eigen3 -O0 -std=c++20 && %t %}
// TIDY: -isystem /usr/include/eigen3
// TIMEOUT: 400
#include "check.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Geometry>
#include <Eigen/LU>

// The host aligns the last two for its vector instructions.
struct Body {
  char tag;
  Eigen::Matrix4f transform;
  Eigen::Vector2d result;
};

static void advance(Body &body) {
  Eigen::Matrix3d a = Eigen::Matrix3d::Identity() * (body.tag + 2.0);
  a(0, 2) = a(2, 0) = 1;
  const Eigen::Vector3d x(1, 2, 3), b = a * x;
  EXPECT((a.inverse() * b - x).norm() < 1e-12);
  EXPECT((a.llt().solve(b) - x).norm() < 1e-12);
  EXPECT((body.transform * body.transform.inverse()).isIdentity(1e-5F));
  const Eigen::Quaterniond turn(Eigen::AngleAxisd(body.tag, x.cross(b).normalized()));
  body.result = (turn * x).head<2>().array().exp() * body.transform.determinant();
}

int main() {
  constexpr int count = 4;
  Body bodies[count], expected[count];
  for (int i = 0; i < count; i++) {
    bodies[i] = {static_cast<char>(i), Eigen::Matrix4f::Identity() * 2, Eigen::Vector2d::Zero()};
    bodies[i].transform(1, 3) = static_cast<float>(i);
    expected[i] = bodies[i];
    advance(expected[i]);
  }
  auto *bytes = reinterpret_cast<char *>(bodies);
#pragma omp target teams distribute parallel for map(bytes[ : sizeof bodies])
  for (int i = 0; i < count; i++)
    advance(reinterpret_cast<Body *>(bytes)[i]);
  for (int i = 0; i < count; i++)
    EXPECT(bodies[i].result.isApprox(expected[i].result, 1e-12));
  return finish_on_device();
}

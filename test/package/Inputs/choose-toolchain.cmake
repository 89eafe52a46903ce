# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Runs the choice of toolchain alone, which is much quicker than configuring the project.
cmake_minimum_required(VERSION 3.25)
set(PROJECT_IS_TOP_LEVEL ON)
set(CMAKE_GENERATOR Ninja)
include("${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Toolchain.cmake")

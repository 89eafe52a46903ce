# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A shared library and a program that both offload.
#
#   cmake -B build -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_PREFIX_PATH=/opt/ompwave
#   cmake --build build && OMPWAVE_SIM=gfx1100 build/normalise
cmake_minimum_required(VERSION 3.20)
project(normalise LANGUAGES CXX)

find_package(ompwave 0.1 REQUIRED)
set(ARCHS gfx90a gfx1100 CACHE STRING "The GPUs to compile for")

add_compile_options(-g)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

add_library(norm SHARED norm.cpp)
ompwave_target_offload(norm ARCHS ${ARCHS})

add_executable(normalise main.cpp)
target_link_libraries(normalise PRIVATE norm)
ompwave_target_offload(normalise ARCHS ${ARCHS})

install(TARGETS norm normalise)

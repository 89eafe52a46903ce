# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A project that knows nothing of ompwave, and imports a static library that offloads.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)
include("${EXPORTED}")
add_executable(consumer ../../../../link/Inputs/main.c ../../../../link/Inputs/judge.c)
target_link_libraries(consumer PRIVATE gain)

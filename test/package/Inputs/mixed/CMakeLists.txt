# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds OpenMP after ompwave, and links a static library that offloads into a Fortran program.
cmake_minimum_required(VERSION 3.25)
project(mixed LANGUAGES C Fortran)
find_package(ompwave REQUIRED)
find_package(OpenMP REQUIRED)

add_library(gain STATIC ../../../link/Inputs/gain.c)
ompwave_target_offload(gain ARCHS ${ARCH})
export(TARGETS gain FILE gain.cmake)

add_executable(fortran main.f90)
target_link_libraries(fortran PRIVATE gain OpenMP::OpenMP_Fortran)

add_executable(both ../hello.c)
ompwave_target_offload(both ARCHS ${ARCH})
target_link_libraries(both PRIVATE OpenMP::OpenMP_C)

add_executable(host-only ../host-only.c)
target_link_libraries(host-only PRIVATE OpenMP::OpenMP_C)

# As projects did before there were imported targets.
string(APPEND CMAKE_C_FLAGS " -Werror")
add_executable(by-flags ../host-only.c)
set_target_properties(by-flags PROPERTIES COMPILE_FLAGS "${OpenMP_C_FLAGS}"
                                          LINK_FLAGS "${OpenMP_C_FLAGS}")

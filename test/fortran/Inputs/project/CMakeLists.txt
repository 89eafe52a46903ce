# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A Fortran program, and a C program that has kernels in a Fortran library.
cmake_minimum_required(VERSION 3.25)
project(mixed LANGUAGES C Fortran)
find_package(ompwave REQUIRED)

add_executable(heat ../../../../examples/heat.f90)
ompwave_target_offload(heat ARCHS ${ARCH})

add_library(kernels STATIC kernels.F90)
ompwave_target_offload(kernels ARCHS ${ARCH})
add_executable(caller caller.c)
set_target_properties(caller PROPERTIES LINKER_LANGUAGE C)
ompwave_target_offload(caller ARCHS ${ARCH})
target_link_libraries(caller PRIVATE kernels)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.25)
project(find_library LANGUAGES NONE)
find_library(OMPTARGET omptarget REQUIRED NO_DEFAULT_PATH PATHS "${ROCM_PATH}"
             PATH_SUFFIXES lib llvm/lib llvm/lib/x86_64-unknown-linux-gnu)
message(STATUS "found ${OMPTARGET}")

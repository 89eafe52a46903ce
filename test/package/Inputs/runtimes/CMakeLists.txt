# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Sets what LLVM's runtimes/CMakeLists.txt sets before it adds each runtime.
cmake_minimum_required(VERSION 3.25)
project(Runtimes LANGUAGES C)
set(LLVM_BINARY_DIR "${PROJECT_BINARY_DIR}")
set(LLVM_DEFAULT_TARGET_TRIPLE x86_64-unknown-linux-gnu)
set(LLVM_ENABLE_PER_TARGET_RUNTIME_DIR ON)
add_subdirectory(../../../.. ompwave)

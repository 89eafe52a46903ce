# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Chooses the clangs that the passes are built for: OMPWAVE_PASS_VERSIONS, and for each version N,
# OMPWAVE_CLANG_N_LLVM_HEADERS.

set(OMPWAVE_PASS_VERSIONS "")
if(NOT OMPWAVE_PASSES)
  return()
endif()

foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  cmake_path(GET OMPWAVE_CLANG_${version}_BIN PARENT_PATH prefix)
  if(version GREATER 22)
    message(WARNING "ompwave: there are no passes for clang ${version} yet: see docs/passes.md.")
  elseif(EXISTS "${prefix}/include/llvm/Passes/PassBuilder.h")
    set(OMPWAVE_CLANG_${version}_LLVM_HEADERS "${prefix}/include")
    list(APPEND OMPWAVE_PASS_VERSIONS ${version})
    message(STATUS "ompwave: passes for clang ${version}")
  else()
    message(WARNING "ompwave: no passes for clang ${version}, for want of LLVM's headers in "
                    "${prefix}/include (on Debian, llvm-${version}-dev). Its programs will be "
                    "slower, and keep the compiler's faults: see docs/passes.md.")
  endif()
endforeach()

if(OMPWAVE_PASS_VERSIONS)
  enable_language(CXX)
endif()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Everything that a user can set when configuring. docs/install.md describes each.

set(OMPWAVE_CLANGS "" CACHE STRING "The clangs to build the device library for (default: found)")
set(OMPWAVE_GFX_TARGETS "all" CACHE STRING "gfx names; `all` stands for those of gfx_targets.def")
set(OMPWAVE_DEPS_DIR "${PROJECT_BINARY_DIR}/deps" CACHE PATH
    "Unpacked Debian packages, a folder for each, searched before the system")
set(OMPWAVE_SANITIZE "" CACHE STRING "Build the host code with -fsanitize=<this>")
option(OMPWAVE_DEVICE_ONLY "Build the device library alone, for use with LLVM's libomptarget" OFF)
option(OMPWAVE_NVPTX "Build the device library for NVIDIA GPUs too, where clang supports them" ON)
option(OMPWAVE_PASSES "Build the LLVM passes, for each clang whose headers are there" ON)
option(OMPWAVE_SIMULATOR "Build the simulator, which needs LLVM's libraries" ${PROJECT_IS_TOP_LEVEL})

# LLVM's build sets LLVM_BINARY_DIR for its runtimes and its external projects.
string(COMPARE NOTEQUAL "${LLVM_BINARY_DIR}" "" under_llvm)
option(OMPWAVE_INTO_LLVM "Install as the offload runtime of the clang in the same prefix"
       ${under_llvm})
set(libdir lib${LLVM_LIBDIR_SUFFIX})
if(OMPWAVE_INTO_LLVM AND LLVM_ENABLE_PER_TARGET_RUNTIME_DIR)
  string(APPEND libdir /${LLVM_DEFAULT_TARGET_TRIPLE})
endif()
set(OMPWAVE_INSTALL_LIBDIR ${libdir} CACHE STRING "The folder of libomptarget.so, under the prefix")

set(OMPWAVE_WARNINGS -Wall -Wextra)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND OMPWAVE_WARNINGS -Werror)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type of the host code" FORCE)
  endif()
  # In /usr/local, libomptarget.so.19.1 would replace LLVM's for every program on the machine.
  if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
    set(CMAKE_INSTALL_PREFIX /opt/ompwave CACHE PATH "Where to install" FORCE)
  endif()
endif()

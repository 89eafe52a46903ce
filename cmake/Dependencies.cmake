# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The libraries that the host code is built with, as imported targets.

add_library(ompwave::headers INTERFACE IMPORTED)
target_include_directories(ompwave::headers INTERFACE "${PROJECT_SOURCE_DIR}/include")
set_target_properties(ompwave::headers PROPERTIES SYSTEM OFF)

find_package(Threads REQUIRED)
find_package(HSA 1.0 REQUIRED MODULE)

function(ompwave_import_elfutils name header)
  find_library(ELFUTILS_${name}_LIBRARY ${name})
  find_path(ELFUTILS_${name}_INCLUDE_DIR ${header})
  if(NOT ELFUTILS_${name}_LIBRARY OR NOT ELFUTILS_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "lib${name} was not found. Install lib${name}-dev or elfutils-devel.")
  endif()
  add_library(elfutils::${name} INTERFACE IMPORTED)
  target_link_libraries(elfutils::${name} INTERFACE "${ELFUTILS_${name}_LIBRARY}")
  target_include_directories(elfutils::${name} INTERFACE "${ELFUTILS_${name}_INCLUDE_DIR}")
endfunction()

# The simulator decodes with the newest LLVM, which knows the most chips. Linked statically, it
# starts ten times as fast, and cannot clash with a libLLVM that the program loads.
function(ompwave_import_disassembler)
  list(TRANSFORM OMPWAVE_SUPPORTED_CLANGS PREPEND llvm-config- OUTPUT_VARIABLE names)
  find_program(OMPWAVE_LLVM_CONFIG NAMES ${names} llvm-config
               HINTS "${OMPWAVE_CLANG_${OMPWAVE_NEWEST_CLANG}_BIN}")
  execute_process(COMMAND "${OMPWAVE_LLVM_CONFIG}" --link-static --includedir --libfiles
                          amdgpudisassembler amdgpudesc amdgpuinfo mcdisassembler
                  OUTPUT_VARIABLE answer ERROR_QUIET)
  string(REGEX MATCH "^([^\n]+)\n([^\n]+)" answer "${answer}")
  if(NOT EXISTS "${CMAKE_MATCH_1}/llvm-c/Disassembler.h")
    message(FATAL_ERROR "The simulator needs LLVM's libraries and headers. Install llvm-22-dev, set "
                        "OMPWAVE_LLVM_CONFIG, or leave the simulator out: -DOMPWAVE_SIMULATOR=OFF")
  endif()
  add_library(LLVM::disassembler INTERFACE IMPORTED)
  target_include_directories(LLVM::disassembler INTERFACE "${CMAKE_MATCH_1}")
  separate_arguments(libraries UNIX_COMMAND "${CMAKE_MATCH_2}")
  # Dropping the unused code also drops its need for zlib, zstd and Z3.
  target_link_libraries(LLVM::disassembler INTERFACE ${libraries} -lstdc++ -lm -Wl,--gc-sections
                        -Wl,--exclude-libs,ALL)
endfunction()

ompwave_import_elfutils(elf libelf.h)
if(OMPWAVE_SIMULATOR)
  ompwave_import_elfutils(dw elfutils/libdw.h)
  ompwave_import_disassembler()
endif()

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

# A distribution's default libomp can be too old for these clangs, so programs get a private copy.
function(ompwave_copy_libomp result)
  set(llvm_dirs "")
  foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
    list(APPEND llvm_dirs "${OMPWAVE_CLANG_${version}_BIN}/../lib")
  endforeach()
  file(GLOB unpacked "${OMPWAVE_DEPS_DIR}/libomp5-*/usr/lib/llvm-*/lib")
  find_file(OMPWAVE_LIBOMP NAMES libomp.so.5 libomp.so NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            PATHS ${unpacked} ${llvm_dirs} PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
  if(NOT OMPWAVE_LIBOMP)
    message(FATAL_ERROR "LLVM's libomp, 19 or later, was not found. Run scripts/quickstart, which "
                        "fetches it, or set OMPWAVE_LIBOMP to the library.")
  endif()
  file(REAL_PATH "${OMPWAVE_LIBOMP}" libomp)
  cmake_path(GET libomp FILENAME soname)
  configure_file("${libomp}" "${OMPWAVE_PRIVATE_DIR}/${soname}" COPYONLY)
  if(NOT soname STREQUAL "libomp.so")
    file(CREATE_LINK ${soname} "${OMPWAVE_PRIVATE_DIR}/libomp.so" SYMBOLIC)
  endif()
  set(${result} "${OMPWAVE_PRIVATE_DIR}/${soname}" PARENT_SCOPE)
endfunction()

add_library(libomp::headers INTERFACE IMPORTED)
target_include_directories(libomp::headers INTERFACE
                           "${OMPWAVE_PRIVATE_DIR}/clang-${OMPWAVE_NEWEST_CLANG}/include")
if(OMPWAVE_INTO_LLVM AND TARGET omp) # built beside ompwave, and installed to the same folder
  set(libomp omp)
else()
  ompwave_copy_libomp(libomp)
endif()
add_library(libomp::libomp INTERFACE IMPORTED)
target_link_libraries(libomp::libomp INTERFACE "${libomp}" libomp::headers)

ompwave_import_elfutils(elf libelf.h)
if(OMPWAVE_SIMULATOR)
  ompwave_import_elfutils(dw elfutils/libdw.h)
  ompwave_import_disassembler()
endif()

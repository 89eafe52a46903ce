# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds LLVM's libomp and each clang's omp.h. Gives the targets libomp::libomp and libomp::headers.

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

# LLVM 21 renumbered the default memory space, and an earlier libomp aborts on the new number.
function(ompwave_write_omp_h original copy libomp)
  file(READ "${original}" text)
  if(EXISTS "${libomp}")
    file(STRINGS "${libomp}" renumbered REGEX omp_get_submemspace LIMIT_COUNT 1)
    if(NOT renumbered)
      string(REPLACE "omp_default_mem_space = 99" "omp_default_mem_space = 0" text "${text}")
    endif()
  endif()
  file(CONFIGURE OUTPUT "${copy}" CONTENT "@text@" @ONLY)
endfunction()

# Debian packs omp.h with libomp rather than with clang. Another version's serves if need be.
function(ompwave_copy_omp_headers version libomp)
  set(dir "${OMPWAVE_PRIVATE_DIR}/clang-${version}/include")
  foreach(other IN LISTS version OMPWAVE_CLANG_VERSIONS)
    set(prefix "${OMPWAVE_CLANG_${other}_BIN}/..")
    set(resources lib/clang/${other}/include)
    list(APPEND folders "${prefix}/include" "${prefix}/${resources}"
         "${OMPWAVE_DEPS_DIR}/libomp-${other}-dev/usr/lib/llvm-${other}/${resources}")
  endforeach()
  if(OMPWAVE_INTO_LLVM AND TARGET omp)
    list(PREPEND folders "${LLVM_BINARY_DIR}/lib${LLVM_LIBDIR_SUFFIX}/clang/${version}/include")
  endif()
  find_path(OMPWAVE_CLANG_${version}_OMP_HEADERS omp.h PATHS ${folders} NO_DEFAULT_PATH
            NO_CMAKE_FIND_ROOT_PATH)
  if(OMPWAVE_CLANG_${version}_OMP_HEADERS)
    file(GLOB headers "${OMPWAVE_CLANG_${version}_OMP_HEADERS}/omp*.h")
    file(COPY ${headers} DESTINATION "${dir}" FOLLOW_SYMLINK_CHAIN PATTERN omp.h EXCLUDE)
    ompwave_write_omp_h("${OMPWAVE_CLANG_${version}_OMP_HEADERS}/omp.h" "${dir}/omp.h" "${libomp}")
  elseif(NOT OMPWAVE_DEVICE_ONLY)
    message(FATAL_ERROR "clang ${version} has no omp.h. Run scripts/quickstart, which fetches it, "
                        "or set OMPWAVE_CLANG_${version}_OMP_HEADERS to its folder.")
  endif()
endfunction()

if(OMPWAVE_DEVICE_ONLY)
  set(libomp "")
elseif(OMPWAVE_INTO_LLVM AND TARGET omp) # built beside ompwave, and installed to the same folder
  set(libomp omp)
else()
  ompwave_copy_libomp(libomp)
endif()
foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  ompwave_copy_omp_headers(${version} "${libomp}")
endforeach()

add_library(libomp::headers INTERFACE IMPORTED)
target_include_directories(libomp::headers INTERFACE
                           "${OMPWAVE_PRIVATE_DIR}/clang-${OMPWAVE_NEWEST_CLANG}/include")
add_library(libomp::libomp INTERFACE IMPORTED)
target_link_libraries(libomp::libomp INTERFACE ${libomp} libomp::headers)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Chooses the clangs that the device library is built for, one for each major version.
#
# Sets OMPWAVE_ROCM_ROOT (empty without ROCm), OMPWAVE_CLANG_VERSIONS (newest first) and, for each
# version N, OMPWAVE_CLANG_N with its tools OMPWAVE_CLANG_N_{BIN,LINK,OPT,PACKAGER}.

set(OMPWAVE_SUPPORTED_CLANGS 22 21 20 19 23)
set(clang_advice "ompwave needs clang 19 to 23. Run scripts/quickstart, which installs one, or \
name one with -DOMPWAVE_CLANGS=/path/to/clang or -DROCM_PATH=/path/to/rocm.")

# Follows the order that ROCm's own projects use.
function(ompwave_find_rocm result)
  if(DEFINED ENV{ROCM_PATH} AND NOT ROCM_PATH)
    message(WARNING "ROCM_PATH in the environment does not choose the toolchain. "
                    "To use it, configure with -DROCM_PATH=$ENV{ROCM_PATH}")
  endif()
  find_program(hipconfig hipconfig NO_CACHE)
  if(ROCM_PATH)
    set(root "${ROCM_PATH}")
  elseif(ROCM_CMAKE_PATH OR DEFINED ENV{ROCM_CMAKE_PATH})
    if(NOT ROCM_CMAKE_PATH)
      set(ROCM_CMAKE_PATH "$ENV{ROCM_CMAKE_PATH}")
    endif()
    string(REGEX REPLACE "/lib(64)?/cmake(/.*)?$" "" root "${ROCM_CMAKE_PATH}")
  elseif(hipconfig)
    execute_process(COMMAND "${hipconfig}" --rocmpath OUTPUT_VARIABLE root
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
  elseif(IS_DIRECTORY "${CMAKE_SYSROOT}/opt/rocm")
    set(root "${CMAKE_SYSROOT}/opt/rocm")
  endif()
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

# Gives the major version of a clang, or nothing for any other program.
function(ompwave_clang_version clang result)
  execute_process(COMMAND "${clang}" -dM -E -x c /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  string(REGEX MATCH "__clang_major__ ([0-9]+)" found "${macros}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(ompwave_system_clangs result)
  list(REMOVE_ITEM OMPWAVE_SUPPORTED_CLANGS 23) # it has no passes, so it must be asked for
  list(TRANSFORM OMPWAVE_SUPPORTED_CLANGS PREPEND clang- OUTPUT_VARIABLE names)
  foreach(name IN LISTS CMAKE_C_COMPILER names ITEMS clang)
    ompwave_clang_version("${name}" version)
    if(version IN_LIST OMPWAVE_SUPPORTED_CLANGS AND NOT version IN_LIST versions)
      list(APPEND versions ${version})
      list(APPEND clangs "${name}")
    endif()
  endforeach()
  set(${result} "${clangs}" PARENT_SCOPE)
endfunction()

function(ompwave_choose_clangs result)
  if(OMPWAVE_CLANGS)
    set(${result} "${OMPWAVE_CLANGS}" PARENT_SCOPE)
    return()
  elseif(OMPWAVE_INTO_LLVM OR (NOT PROJECT_IS_TOP_LEVEL AND CMAKE_C_COMPILER_ID STREQUAL "Clang"))
    set(${result} "${CMAKE_C_COMPILER}" PARENT_SCOPE) # the enclosing build has chosen
    return()
  endif()
  if(OMPWAVE_ROCM_ROOT)
    find_program(clangs NAMES amdclang clang NAMES_PER_DIR NO_CACHE NO_DEFAULT_PATH
                 NO_CMAKE_FIND_ROOT_PATH PATHS "${OMPWAVE_ROCM_ROOT}"
                 PATH_SUFFIXES llvm/bin lib/llvm/bin)
    if(NOT clangs AND (ROCM_PATH OR ROCM_CMAKE_PATH))
      message(FATAL_ERROR "There is no clang in ${OMPWAVE_ROCM_ROOT}/llvm/bin. ${clang_advice}")
    endif()
  endif()
  if(NOT clangs)
    ompwave_system_clangs(clangs)
  endif()
  if(NOT clangs)
    message(FATAL_ERROR "No supported clang was found. ${clang_advice}")
  endif()
  set(${result} "${clangs}" PARENT_SCOPE)
endfunction()

function(ompwave_add_clang name)
  find_program(clang "${name}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT clang)
    message(FATAL_ERROR "The compiler ${name} does not exist. ${clang_advice}")
  endif()
  cmake_path(REPLACE_FILENAME clang amdclang OUTPUT_VARIABLE amdclang)
  if(clang MATCHES "/clang(-[0-9]+)?$" AND EXISTS "${amdclang}")
    set(clang "${amdclang}")
  endif()

  ompwave_clang_version("${clang}" version)
  if(NOT version)
    message(FATAL_ERROR "${clang} is not clang. ${clang_advice}")
  elseif(NOT version IN_LIST OMPWAVE_SUPPORTED_CLANGS)
    message(FATAL_ERROR "${clang} is clang ${version}. ${clang_advice}")
  elseif(version IN_LIST OMPWAVE_CLANG_VERSIONS)
    message(FATAL_ERROR "OMPWAVE_CLANGS names clang ${version} twice. Name each version once.")
  endif()

  file(REAL_PATH "${clang}" bin)
  cmake_path(GET bin PARENT_PATH bin)
  set(beside_clang NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH PATHS "${bin}")
  find_program(link NAMES llvm-link llvm-link-${version} ${beside_clang})
  find_program(opt NAMES opt opt-${version} ${beside_clang})
  find_program(packager NAMES llvm-offload-binary clang-offload-packager ${beside_clang})
  if(NOT link OR NOT opt OR NOT packager)
    message(FATAL_ERROR "llvm-link, opt and clang-offload-packager must be in ${bin}, beside clang. "
                        "On Debian, install llvm-${version} and clang-tools-${version}.")
  endif()

  message(STATUS "ompwave: device library for clang ${version}: ${clang}")
  set(OMPWAVE_CLANG_${version} "${clang}" PARENT_SCOPE)
  set(OMPWAVE_CLANG_${version}_BIN "${bin}" PARENT_SCOPE)
  set(OMPWAVE_CLANG_${version}_LINK "${link}" PARENT_SCOPE)
  set(OMPWAVE_CLANG_${version}_OPT "${opt}" PARENT_SCOPE)
  set(OMPWAVE_CLANG_${version}_PACKAGER "${packager}" PARENT_SCOPE)
  set(OMPWAVE_CLANG_VERSIONS ${OMPWAVE_CLANG_VERSIONS} ${version} PARENT_SCOPE)
endfunction()

if(NOT CMAKE_GENERATOR MATCHES "^(Ninja|Unix Makefiles)$")
  message(FATAL_ERROR "ompwave cannot be built with the generator ${CMAKE_GENERATOR}. "
                      "Configure a new folder with -G Ninja or -G \"Unix Makefiles\".")
endif()

ompwave_find_rocm(OMPWAVE_ROCM_ROOT)
ompwave_choose_clangs(chosen_clangs)
set(OMPWAVE_CLANG_VERSIONS "")
foreach(name IN LISTS chosen_clangs)
  ompwave_add_clang("${name}")
endforeach()
list(SORT OMPWAVE_CLANG_VERSIONS ORDER DESCENDING)
list(GET OMPWAVE_CLANG_VERSIONS 0 OMPWAVE_NEWEST_CLANG)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Writes build/run-tests, and the facts about this build that the harness behind it reads.

find_package(Python3 3.10 COMPONENTS Interpreter)
list(TRANSFORM OMPWAVE_SUPPORTED_CLANGS PREPEND /usr/lib/llvm- OUTPUT_VARIABLE debian_llvm)
find_program(OMPWAVE_FILECHECK FileCheck HINTS "${OMPWAVE_CLANG_${OMPWAVE_NEWEST_CLANG}_BIN}"
             PATHS ${debian_llvm} PATH_SUFFIXES bin)
cmake_path(GET OMPWAVE_FILECHECK PARENT_PATH tools_dir)
find_path(OMPWAVE_LIT_DIR lit/TestRunner.py HINTS "${tools_dir}/.." "${Python3_SITELIB}"
          PATH_SUFFIXES utils/lit build/utils/lit)
if(NOT Python3_FOUND OR NOT OMPWAVE_FILECHECK OR NOT OMPWAVE_LIT_DIR)
  message(STATUS "ompwave: no tests, for want of Python 3, LIT or FileCheck (llvm-22-tools)")
  return()
endif()

# Gathers LLVM's own runtime, which tests use as a peer, into test/llvm-N/.
function(link_stock_runtime version)
  set(dir "${CMAKE_CURRENT_BINARY_DIR}/llvm-${version}")
  set(unpacked "${OMPWAVE_DEPS_DIR}/*/usr/lib/llvm-${version}/lib")
  file(GLOB files "${unpacked}/libomptarget.so.*" "${unpacked}/libomptarget.devicertl.a"
       "${OMPWAVE_PRIVATE_DIR}/libomp.so*")
  file(MAKE_DIRECTORY "${dir}")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK "${file}" "${dir}/${name}" SYMBOLIC)
    if(name MATCHES "^libomptarget.so")
      file(CREATE_LINK "${file}" "${dir}/libomptarget.so" SYMBOLIC)
      file(CREATE_LINK "${file}" "${dir}/libomptarget.so.ompwave" SYMBOLIC)
    endif()
  endforeach()
endfunction()

# Lists the libraries and programs that `dir` and the folders below it define.
function(list_compiled_targets dir result)
  get_directory_property(defined DIRECTORY "${dir}" BUILDSYSTEM_TARGETS)
  get_directory_property(subdirs DIRECTORY "${dir}" SUBDIRECTORIES)
  foreach(target IN LISTS defined)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "UTILITY|INTERFACE")
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  foreach(subdir IN LISTS subdirs)
    list_compiled_targets("${subdir}" ${result})
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

set(OMPWAVE_TEST_DEVICE_LIBS "" CACHE PATH "The folder of another ocml.bc, for the tests to try too")
function(prepare_other_device_libs version)
  set(dir "${CMAKE_CURRENT_BINARY_DIR}/device-libs-${version}")
  file(REMOVE_RECURSE "${dir}")
  if(OMPWAVE_TEST_DEVICE_LIBS)
    set(DeviceLibs_DIRECTORY "${OMPWAVE_TEST_DEVICE_LIBS}")
    ompwave_complete_device_libs(${version} "${dir}")
  endif()
endfunction()

list_compiled_targets("${PROJECT_SOURCE_DIR}" targets)
set(site "[objects]\n")
foreach(target IN LISTS targets)
  string(APPEND site "${target} = $<TARGET_OBJECTS:${target}>\n")
endforeach()
foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  link_stock_runtime(${version})
  prepare_other_device_libs(${version})
  string(APPEND site "[clang-${version}]
path = ${OMPWAVE_CLANG_${version}}
bin = ${OMPWAVE_CLANG_${version}_BIN}
omp_headers = ${OMPWAVE_CLANG_${version}_OMP_HEADERS}
llvm_headers = ${OMPWAVE_CLANG_${version}_LLVM_HEADERS}
gfx = ${OMPWAVE_CLANG_${version}_GFX}\n")
endforeach()
if(OMPWAVE_SIMULATOR)
  get_target_property(disassembler LLVM::disassembler INTERFACE_LINK_LIBRARIES)
endif()
if(OMPWAVE_FLANG_DIR AND NOT OMPWAVE_SANITIZE AND EXISTS "${OMPWAVE_CLANG_22_BIN}/flang")
  set(flang "${OMPWAVE_CLANG_22_BIN}/flang")
endif()
file(GENERATE OUTPUT site.ini CONTENT "${site}[site]
version = ${PROJECT_VERSION}
source = ${PROJECT_SOURCE_DIR}
build = ${PROJECT_BINARY_DIR}
deps = ${OMPWAVE_DEPS_DIR}
lit = ${OMPWAVE_LIT_DIR}
tools = ${tools_dir}
flang = ${flang}
cc = ${CMAKE_C_COMPILER}
hsa_headers = ${HSA_INCLUDE_DIR}
disassembler = ${disassembler}
sanitize = ${OMPWAVE_SANITIZE}
")

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/run-tests" CONTENT "#!/bin/sh
PYTHONPATH='${CMAKE_CURRENT_SOURCE_DIR}' exec '${Python3_EXECUTABLE}' -m harness \\
  '${CMAKE_CURRENT_BINARY_DIR}/site.ini' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                   WORLD_EXECUTE)
add_custom_target(check-ompwave COMMAND "${PROJECT_BINARY_DIR}/run-tests" USES_TERMINAL)
add_dependencies(check-ompwave ompwave-device ${targets})

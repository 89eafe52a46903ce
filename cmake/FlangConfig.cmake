# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Writes flang-22.cfg, and fills OMPWAVE_FLANG_DIR with what that file points to. flang itself is not
# needed for it, but the passes for clang 22 are: without them flang's kernels give wrong answers.

if(NOT 22 IN_LIST OMPWAVE_PASS_VERSIONS)
  return()
endif()
set(OMPWAVE_FLANG_DIR "${OMPWAVE_PRIVATE_DIR}/clang-22/flang")
foreach(file flang offload.cfg ptxas)
  configure_file("${PROJECT_SOURCE_DIR}/tools/flang/${file}" "${OMPWAVE_FLANG_DIR}/${file}" COPYONLY)
endforeach()

# `libdir` leads from the folder of `file` to that of libomptarget.so.
function(ompwave_write_flang_config file libdir)
  set(at @)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates/flang.cfg.in" "${file}" @ONLY)
endfunction()
ompwave_write_flang_config("${PROJECT_BINARY_DIR}/flang-22.cfg" ${OMPWAVE_INSTALL_LIBDIR})
ompwave_write_flang_config("${PROJECT_BINARY_DIR}/share/ompwave/flang-22.cfg"
                           ../../${OMPWAVE_INSTALL_LIBDIR})

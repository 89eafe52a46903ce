# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# flang's runtime for the device, compiled once for each vendor. It is an archive of its own, which
# the link step adds only to programs that have flang's runtime on the host.

set(fortran_sources
  allocation.c array_reduction.c assignment.c bessel.c characters.c constructors.c derived_types.c
  descriptor.c folds.c inquiries.c loops.c number_text.c numbers.c print.c products.c rearranging.c
  reduce.c saved_values.c stop.c)
list(TRANSFORM fortran_sources PREPEND src/fortran/)
# These are linked into each file when it is compiled.
set(fortran_inline src/fortran/mathematics.c src/fortran/small_assignment.c)

function(add_fortran_library)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/flang-22")
  set(triples amdgcn-amd-amdhsa)
  execute_process(COMMAND "${OMPWAVE_CLANG_22}" --print-targets OUTPUT_VARIABLE back_ends)
  if(OMPWAVE_NVPTX AND back_ends MATCHES nvptx64)
    list(APPEND triples nvptx64-nvidia-cuda)
  endif()
  foreach(triple IN LISTS triples)
    string(REGEX MATCH "^[a-z]+" vendor ${triple})
    add_device_module("${work}/${vendor}" 22 ${vendor} fortran_sources "${device_ir}")
    link_device_modules("${work}/${vendor}.bc" 22 "${work}/${vendor}")
    list(APPEND bitcodes "${work}/${vendor}.bc")
    list(APPEND images --image=file=${vendor}.bc,triple=${triple},arch=generic,kind=openmp)

    # As an instruction, fmod would lose digits.
    add_device_module("${work}/${vendor}-inline" 22 ${vendor} fortran_inline ""
                      -fno-math-errno -fno-builtin-fmod -fno-builtin-fmodf)
    set(inline "${OMPWAVE_FLANG_DIR}/inline-${vendor}.bc")
    link_device_modules("${inline}" 22 "${work}/${vendor}-inline")
    list(APPEND outputs "${inline}")
  endforeach()

  set(archive "${OMPWAVE_FLANG_DIR}/runtime.a")
  add_custom_command(OUTPUT "${archive}" DEPENDS ${bitcodes} WORKING_DIRECTORY "${work}" VERBATIM
    COMMAND "${OMPWAVE_CLANG_22_PACKAGER}" ${images} -o fortran
    COMMAND "${OMPWAVE_CLANG_22}" --no-default-config -c -x c /dev/null
            -Xclang -fembed-offload-object=fortran -o fortran.o
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
    COMMAND "${CMAKE_AR}" rcs "${archive}" fortran.o)
  add_custom_target(ompwave-device-fortran DEPENDS "${archive}" ${outputs})
  add_dependencies(ompwave-device ompwave-device-fortran)
endfunction()

add_fortran_library()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The device library: one bitcode file for each clang and target, and an archive of them all from
# which clang's linker wrapper takes those that a program needs.

set(device_sources
  routines/affinity_format.c routines/allocators.c routines/device.c routines/display_env.c
  routines/dynamic_lds.c routines/error_directive.c routines/indirect_calls.c routines/ompx.c
  routines/team.c
  cxx/runtime.c
  libc/errno.c libc/exit.c libc/malloc.c libc/output.c libc/printf.c
  libc/printf_length.c libc/wide_atomics.c
  regions/guards.c regions/hardware.c regions/kernel.c regions/parallel.c
  regions/team_variables.c
  worksharing/conditional_lastprivate.c
  worksharing/dispatch.c worksharing/doacross.c worksharing/reduction.c worksharing/single.c
  worksharing/static_loop.c worksharing/teams_reduction.c
  worksharing/collapse.c worksharing/flat_loop.c worksharing/lane_groups.c
  worksharing/team_array.c worksharing/reduction_in_place.c worksharing/team_buffer.c
  worksharing/typed_reduction.c
  sync/barrier.c sync/lock.c
  tasks/explicit_task.c tasks/icv.c tasks/scheduler.c tasks/task_construct.c tasks/taskgroup.c
  tasks/taskgroup_construct.c tasks/taskloop.c
  memory/address_checks.c memory/checked_heap.c memory/data_sharing.c memory/heap.c
  memory/heap_blocks.c
  core/block.c core/environment.c core/services.c core/stop.c core/task_record.c core/threads.c
  core/waiting.c
  workarounds/host_flags.c workarounds/markers.c)
list(TRANSFORM device_sources PREPEND src/)
# Compiled as one file, since this is done for every chip and clang. So their static names differ.
list(TRANSFORM device_sources REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
set(device_whole "${CMAKE_CURRENT_BINARY_DIR}/whole.c")
file(CONFIGURE OUTPUT "${device_whole}" CONTENT "${includes}")
# These need nothing of target_impl.h, so they are compiled once for all the chips of a vendor.
set(portable_sources
  complex_arithmetic.c ctype.c decimal.c fortified.c
  long_double.c snprintf.c stdlib.c string_extras.c strings.c strtod.c strtol.c)
list(TRANSFORM portable_sources PREPEND src/libc/)
list(APPEND portable_sources src/cxx/hash.c src/cxx/list.c src/cxx/objects.c src/cxx/tree.c
  src/cxx/wide_strings.c)
# Fault: the link keeps these functions, and all that they call, in every program that has them. So
# they are an image of their own, which it takes from the archive only if the program calls one.
# Compilers: clang 19.
# Test: test/libc/unused-functions.c
set(sources_apart src/libc/atomic_calls.c)
set(device_ir src/workarounds/full_lto.ll)
set(amdgcn_ir amdgcn/workarounds/aligned_barrier.ll amdgcn/workarounds/pin_loads.ll)

set(device_flags
  -std=c17 -O3 ${OMPWAVE_WARNINGS} -nostdlibinc -nogpulib -fvisibility=hidden
  -Wno-unused-parameter # clang dictates the parameters of the entry points
  -Wtentative-definition-compat -Wno-unknown-warning-option # two files' variables of one name
  -fconvergent-functions
  -Xclang -disable-llvm-passes # opt runs them, below
  "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}"
  "-I${CMAKE_CURRENT_SOURCE_DIR}/src")
# By this the passes tell the runtime's functions from the program's.
set(runtime_mark -Xclang -default-function-attr -Xclang ompwave-runtime)
if(OMPWAVE_SANITIZE)
  list(APPEND device_flags -DOMPWAVE_ASSERTIONS)
endif()

# With no code object version of its own, the library links into programs of version 5 and 6. Both
# lay out a kernel's implicit arguments alike, which is all that clang's builtins ask the version for.
set(amdgcn_flags --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none
  -Xclang -mlink-builtin-bitcode -Xclang "${DeviceLibs_DIRECTORY}/oclc_abi_version_500.bc")
set(nvptx_flags --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx63
  -Wno-unknown-cuda-version)

# Compiles the list named `sources` with clang `version` into `dir`/optimised.bc, together with the
# IR files in the list `ir`. Further arguments are flags.
function(add_device_module dir version vendor sources ir)
  cmake_path(GET dir FILENAME name)
  file(MAKE_DIRECTORY "${dir}")
  foreach(source IN LISTS ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object "${dir}/${file}.bc")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} "${OMPWAVE_CLANG_${version}}" --no-default-config
              ${device_flags} ${${vendor}_flags} ${ARGN}
              -MD -MF "${object}.d" -emit-llvm -c "${source}" -o "${object}"
      COMMENT "Building ${file} for ${name}, clang ${version}")
    list(APPEND objects "${object}")
  endforeach()
  list(TRANSFORM ir PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
  # This pipeline leaves unrolling and __builtin_constant_p to the link, which sees the program.
  add_custom_command(OUTPUT "${dir}/optimised.bc" DEPENDS ${objects} ${ir} VERBATIM
    COMMAND "${OMPWAVE_CLANG_${version}_LINK}" ${objects} ${ir}
            --suppress-warnings -o "${dir}/linked.bc" # the .ll files name no target
    COMMAND "${OMPWAVE_CLANG_${version}_OPT}" "-passes=thinlto-pre-link<O2>" "${dir}/linked.bc"
            -o "${dir}/optimised.bc")
endfunction()

# Links the modules that add_device_module has made in the folders given last into `bitcode`.
function(link_device_modules bitcode version)
  list(TRANSFORM ARGN APPEND /optimised.bc OUTPUT_VARIABLE modules)
  add_custom_command(OUTPUT "${bitcode}" DEPENDS ${modules} VERBATIM
    COMMAND "${OMPWAVE_CLANG_${version}_LINK}" ${modules} -o "${ARGV2}/whole.bc"
    # Fault: OpenMPOpt replaces a pointer parameter by a global, yet goes on trusting that the
    # function touches only its arguments, and then deletes calls to it.
    # Compilers: clang 19 and 22.
    # Test: test/device/locks-and-order.c
    COMMAND "${OMPWAVE_CLANG_${version}_OPT}" -passes=forceattrs -force-remove-attribute=memory
            "${ARGV2}/whole.bc" -module-summary -o "${bitcode}")
endfunction()

# Compiles src/ and the folder `vendor` with clang `version`, and links them into `bitcode`.
function(add_device_bitcode bitcode version vendor)
  cmake_path(GET bitcode STEM name)
  set(dir "${CMAKE_CURRENT_BINARY_DIR}/clang-${version}")
  set(ir ${device_ir} ${${vendor}_ir})
  add_device_module("${dir}/${name}" ${version} ${vendor} device_whole "${ir}"
                    ${ARGN} "-I${CMAKE_CURRENT_SOURCE_DIR}/${vendor}" ${runtime_mark})
  link_device_modules("${bitcode}" ${version} "${dir}/${name}" "${dir}/${vendor}")
endfunction()

# Builds what all the chips of a vendor share, and adds to the caller's `bitcodes` and `images`.
function(add_vendor_modules version vendor triple)
  set(dir "${CMAKE_CURRENT_BINARY_DIR}/clang-${version}/${vendor}")
  add_device_module("${dir}" ${version} ${vendor} portable_sources "")
  add_device_module("${dir}-apart" ${version} ${vendor} sources_apart "${device_ir}")
  set(name atomic-calls-${vendor}.bc)
  set(bitcode "${OMPWAVE_PRIVATE_DIR}/clang-${version}/${name}")
  link_device_modules("${bitcode}" ${version} "${dir}-apart")
  set(bitcodes ${bitcodes} "${bitcode}" PARENT_SCOPE)
  set(images ${images} --image=file=${name},triple=${triple},arch=generic,kind=openmp PARENT_SCOPE)
endfunction()

function(add_device_library version)
  set(dir "${OMPWAVE_PRIVATE_DIR}/clang-${version}")
  add_vendor_modules(${version} amdgcn amdgcn-amd-amdhsa)
  foreach(gfx IN LISTS OMPWAVE_CLANG_${version}_GFX)
    set(bitcode libomptarget-amdgpu-${gfx}.bc)
    add_device_bitcode("${dir}/${bitcode}" ${version} amdgcn -mcpu=${gfx})
    list(APPEND bitcodes "${dir}/${bitcode}")
    list(APPEND images --image=file=${bitcode},triple=amdgcn-amd-amdhsa,arch=${gfx},kind=openmp)
  endforeach()
  execute_process(COMMAND "${OMPWAVE_CLANG_${version}}" --print-targets OUTPUT_VARIABLE back_ends)
  if(OMPWAVE_NVPTX AND back_ends MATCHES nvptx64)
    add_vendor_modules(${version} nvptx nvptx64-nvidia-cuda)
    set(bitcode libomptarget-nvptx.bc)
    add_device_bitcode("${dir}/${bitcode}" ${version} nvptx)
    list(APPEND bitcodes "${dir}/${bitcode}")
    list(APPEND images --image=file=${bitcode},triple=nvptx64-nvidia-cuda,arch=generic,kind=openmp)
  endif()

  set(package "${CMAKE_CURRENT_BINARY_DIR}/clang-${version}/images")
  set(archive "${dir}/libomptarget.devicertl.a")
  add_custom_command(OUTPUT "${archive}" DEPENDS ${bitcodes} WORKING_DIRECTORY "${dir}" VERBATIM
    COMMAND "${OMPWAVE_CLANG_${version}_PACKAGER}" ${images} -o "${package}"
    COMMAND "${OMPWAVE_CLANG_${version}}" --no-default-config -c -x c /dev/null
            -Xclang "-fembed-offload-object=${package}" -o "${package}.o"
    COMMAND "${CMAKE_AR}" rcs "${archive}" "${package}.o")
  add_custom_target(ompwave-device-${version} DEPENDS "${archive}")
  add_dependencies(ompwave-device ompwave-device-${version})

  # Later clangs ask for one library of this name for all chips. The archive above serves instead.
  file(WRITE "${dir}/libompdevice.a" "!<arch>\n")
endfunction()

add_custom_target(ompwave-device ALL)
foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  add_device_library(${version})
endforeach()
if(OMPWAVE_FLANG_DIR)
  include(Fortran.cmake)
endif()

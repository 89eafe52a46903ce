# The device library: one bitcode file for each clang and target, and an archive of them all from
# which clang's linker wrapper takes those that a program needs.

set(device_flags
  -std=c17 -O3 ${OMPWAVE_WARNINGS} -nostdlibinc -nogpulib -fvisibility=hidden
  -Wno-unused-parameter # clang dictates the parameters of the entry points
  -fconvergent-functions
  -Xclang -disable-llvm-passes # opt runs them, below
  "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}/src")

# With no code object version of its own, the library links into programs of version 5 and 6. Both
# lay out a kernel's implicit arguments alike, which is all that clang's builtins ask the version for.
set(amdgcn_flags --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none
  -Xclang -mlink-builtin-bitcode -Xclang "${DeviceLibs_DIRECTORY}/oclc_abi_version_500.bc")
set(nvptx_flags --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx63
  -Wno-unknown-cuda-version)

# Compiles src/ and the folder `vendor` with clang `version`, and links them into `bitcode`.
function(add_device_bitcode bitcode version vendor)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*.c ${vendor}/*.c)
  cmake_path(GET bitcode STEM name)
  set(dir "${CMAKE_CURRENT_BINARY_DIR}/clang-${version}/${name}")
  file(MAKE_DIRECTORY "${dir}/src" "${dir}/${vendor}")
  foreach(source IN LISTS sources)
    set(object "${dir}/${source}.bc")
    add_custom_command(OUTPUT "${object}" DEPENDS ${source} DEPFILE "${object}.d" VERBATIM
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} "${OMPWAVE_CLANG_${version}}" --no-default-config
              ${device_flags} ${${vendor}_flags} ${ARGN} "-I${CMAKE_CURRENT_SOURCE_DIR}/${vendor}"
              -MD -MF "${object}.d" -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
              -o "${object}"
      COMMENT "Building ${source} for ${name}, clang ${version}")
    list(APPEND objects "${object}")
  endforeach()
  file(GLOB ir CONFIGURE_DEPENDS *.ll ${vendor}/*.ll)
  # This pipeline leaves unrolling and __builtin_constant_p to the link, which sees the program.
  add_custom_command(OUTPUT "${bitcode}" DEPENDS ${objects} ${ir} VERBATIM
    COMMAND "${OMPWAVE_CLANG_${version}_LINK}" ${objects} ${ir}
            --suppress-warnings -o "${dir}/linked.bc" # the .ll files name no target
    COMMAND "${OMPWAVE_CLANG_${version}_OPT}" "-passes=thinlto-pre-link<O2>" "${dir}/linked.bc"
            -o "${dir}/optimised.bc"
    # OpenMPOpt replaces a pointer parameter by a global, yet goes on trusting that the function
    # touches only its arguments, and then deletes calls to it.
    COMMAND "${OMPWAVE_CLANG_${version}_OPT}" -passes=forceattrs -force-remove-attribute=memory
            "${dir}/optimised.bc" -module-summary -o "${bitcode}")
endfunction()

function(add_device_library version)
  set(dir "${OMPWAVE_PRIVATE_DIR}/clang-${version}")
  foreach(gfx IN LISTS OMPWAVE_CLANG_${version}_GFX)
    set(bitcode libomptarget-amdgpu-${gfx}.bc)
    add_device_bitcode("${dir}/${bitcode}" ${version} amdgcn -mcpu=${gfx})
    list(APPEND bitcodes "${dir}/${bitcode}")
    list(APPEND images --image=file=${bitcode},triple=amdgcn-amd-amdhsa,arch=${gfx},kind=openmp)
  endforeach()
  execute_process(COMMAND "${OMPWAVE_CLANG_${version}}" --print-targets OUTPUT_VARIABLE back_ends)
  if(OMPWAVE_NVPTX AND back_ends MATCHES nvptx64)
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

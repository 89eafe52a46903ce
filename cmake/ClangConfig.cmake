# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Writes clang-N.cfg for each clang, and fills lib/ompwave/clang-N/ with what that file points to.

find_package(DeviceLibs 5 REQUIRED MODULE)
include(HostFlags)
set(templates "${CMAKE_CURRENT_LIST_DIR}/templates")
set(device_headers compare complex complex.h complex_cmath.h math.h ompwave/complex_formulas.h
  ompwave/complex_functions.h ompwave/math_builtins.h ompwave/real_functions.h
  ompwave/real_symbols.h)

# clang wants a control file, which holds one constant, for each chip and code object version. An
# older device-libs lacks the later ones, although its math library serves those chips.
function(ompwave_add_control_file version file constant value)
  if(NOT EXISTS "${file}")
    execute_process(COMMAND_ERROR_IS_FATAL ANY
      COMMAND "${OMPWAVE_CLANG_${version}}" --no-default-config --target=amdgcn-amd-amdhsa -nogpulib
              -Xclang -mcode-object-version=none -DNAME=${constant} -DVALUE=${value}
              -emit-llvm -c "${templates}/control_constant.c" -o "${file}")
  endif()
endfunction()

function(ompwave_complete_device_libs version dir)
  file(GLOB libraries "${DeviceLibs_DIRECTORY}/*.bc")
  file(COPY ${libraries} DESTINATION "${dir}" FOLLOW_SYMLINK_CHAIN)
  # An older math library asks whether denormals are flushed, and clang 22 no longer links the answer.
  # So that joins a file which it does link. --override keeps constants that nothing uses yet.
  set(keeps_denormals "${DeviceLibs_DIRECTORY}/oclc_daz_opt_off.bc")
  if(EXISTS "${keeps_denormals}")
    foreach(file oclc_finite_only_off.bc oclc_finite_only_on.bc)
      execute_process(COMMAND_ERROR_IS_FATAL ANY
        COMMAND "${OMPWAVE_CLANG_${version}_LINK}" "${keeps_denormals}" --override "${keeps_denormals}"
                --override "${DeviceLibs_DIRECTORY}/${file}" -o "${dir}/${file}")
    endforeach()
  endif()
  ompwave_add_control_file(${version} "${dir}/oclc_abi_version_600.bc" __oclc_ABI_version 600)
  # All of the table, so that a target left out of this build gets ompwave's message, not clang's.
  foreach(gfx IN LISTS OMPWAVE_ALL_GFX OMPWAVE_CLANG_${version}_GFX)
    string(REGEX MATCH "^gfx(([0-9]+)(.)(.))$" gfx ${gfx})
    math(EXPR isa "${CMAKE_MATCH_2} * 1000 + 0x${CMAKE_MATCH_3} * 100 + 0x${CMAKE_MATCH_4}")
    ompwave_add_control_file(${version} "${dir}/oclc_isa_version_${CMAKE_MATCH_1}.bc"
                             __oclc_ISA_version ${isa})
  endforeach()
endfunction()

# AMD's fork of clang links with a library of its own, and emits kinds of kernel and calls that only
# that library serves. Its releases differ, so this gives those switches that the compiler takes.
function(ompwave_fork_switches version result)
  set(clang "${OMPWAVE_CLANG_${version}}")
  execute_process(COMMAND "${clang}" --version OUTPUT_VARIABLE banner)
  set(lines "")
  if(banner MATCHES "AMD|AOMP")
    foreach(switch --no-opaque-offload-linker -fno-openmp-target-xteam-reduction
                   -fno-openmp-target-big-jump-loop -fno-openmp-target-no-loop
                   -fno-use-emissary-print)
      execute_process(COMMAND "${clang}" ${switch} -Werror -Qunused-arguments -fopenmp -fsyntax-only
                              -x c /dev/null RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
      if(NOT refused)
        string(APPEND lines "\n${switch}")
      endif()
    endforeach()
    string(PREPEND lines "\n# Makes AMD's clang compile and link as upstream's does.")
  endif()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# `plain` is empty or "-plain". `libdir` leads from the folder of `file` to that of libomptarget.so.
function(ompwave_write_config version plain file libdir)
  set(at @)
  if(version GREATER 19)
    set(link_only "$") # else the option counts as an input, and `clang -v` links
  endif()
  configure_file("${templates}/clang.cfg.in" "${file}" @ONLY)
endfunction()

function(ompwave_configure_clang version)
  set(dir "${OMPWAVE_PRIVATE_DIR}/clang-${version}")
  ompwave_complete_device_libs(${version} "${dir}/device-libs")

  list(JOIN OMPWAVE_CLANG_${version}_GFX " " gfx_names)
  string(REGEX REPLACE "(gfx[0-9a-f]+)" "&& !defined(__\\1__)" is_other_gfx "${gfx_names}")
  configure_file("${templates}/device_prelude.h.in"
                 "${dir}/include/__clang_openmp_device_functions.h" @ONLY)
  foreach(header IN LISTS device_headers)
    configure_file("${PROJECT_SOURCE_DIR}/deviceRTL/headers/${header}" "${dir}/include/${header}"
                   COPYONLY)
  endforeach()
  file(WRITE "${dir}/compiler" "${OMPWAVE_CLANG_${version}}\n")
  ompwave_fork_switches(${version} fork_switches)
  ompwave_undo_host_flags(${version} host_only_flags)
  foreach(plain "" -plain)
    if(plain OR NOT version IN_LIST OMPWAVE_PASS_VERSIONS)
      set(passes "# Without ompwave's passes.
-Xoffload-linker --no-ompwave-passes
# These stand in for passes/repair/tail_calls.cpp and amd_back_end.cpp.")
      foreach(flag -fno-optimize-sibling-calls -disable-O0-optnone)
        string(APPEND passes "\n-Xopenmp-target=amdgcn-amd-amdhsa -Xclang=${flag} \
-Xopenmp-target=nvptx64-nvidia-cuda -Xclang=${flag}")
      endforeach()
      set(sanitizer "-fno-gpu-sanitize\n-Xopenmp-target=amdgcn-amd-amdhsa -D__OMPWAVE_WITHOUT_PASSES")
    else()
      set(sanitizer "# For NVIDIA, clang would call the user's option unused, but for this one.
-fgpu-sanitize
# passes/sanitize/request.cpp reads these, in this order.
-fno-gpu-sanitize
-Xopenmp-target=amdgcn-amd-amdhsa -frecord-command-line \
-Xopenmp-target=nvptx64-nvidia-cuda -frecord-command-line")
      set(passes "# ompwave's passes. The link step loads them too.\n-Xarch_device -fpass-plugin=<CFGDIR>/passes.so")
    endif()
    configure_file("${templates}/offload.cfg.in" "${dir}/offload${plain}.cfg" @ONLY)
    set(name clang-${version}${plain}.cfg)
    ompwave_write_config(${version} "${plain}" "${PROJECT_BINARY_DIR}/${name}"
                         ${OMPWAVE_INSTALL_LIBDIR})
    ompwave_write_config(${version} "${plain}" "${PROJECT_BINARY_DIR}/share/ompwave/${name}"
                         ../../${OMPWAVE_INSTALL_LIBDIR})
  endforeach()
endfunction()

foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  ompwave_configure_clang(${version})
endforeach()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# ompwave_target_offload(TARGET ARCHS gfx90a [gfx1100 ...])
#
# Compiles the C and C++ sources of TARGET for those architectures and links it with ompwave.
# Sanitizers that TARGET is built with apply to its host code only.

# Gives the config file for the one clang that compiles the project's C and C++.
function(_ompwave_config_file result)
  get_property(dir GLOBAL PROPERTY OMPWAVE_CONFIG_DIR)
  file(GLOB usable RELATIVE "${dir}" "${dir}/clang-*[0-9].cfg")
  foreach(lang C CXX)
    if(NOT CMAKE_${lang}_COMPILER_LOADED)
      continue()
    endif()
    set(compiler "${CMAKE_${lang}_COMPILER_ID}-${CMAKE_${lang}_COMPILER_VERSION}")
    string(REGEX REPLACE "^Clang-([0-9]+).*" "clang-\\1.cfg" config "${compiler}")
    if(NOT config IN_LIST usable)
      string(REPLACE ".cfg" "" usable "${usable}")
      string(REPLACE ";" " or " usable "${usable}")
      message(FATAL_ERROR "ompwave_target_offload: the ${lang} compiler is ${compiler}, but must "
                          "be ${usable}. Set CMAKE_${lang}_COMPILER, in a new build folder.")
    endif()
    set(usable ${config})
  endforeach()
  set(${result} "${dir}/${config}" PARENT_SCOPE)
endfunction()

function(ompwave_target_offload target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ARCHS)
  if(NOT arg_ARCHS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ompwave_target_offload(TARGET ARCHS gfx90a [gfx1100 ...])")
  endif()
  _ompwave_config_file(config)
  string(TOLOWER "${arg_ARCHS}" archs)
  string(REGEX MATCHALL "[^;, ]+" archs "${archs}")
  list(TRANSFORM archs PREPEND --offload-arch=)
  set(flags "--config=${config}" -fopenmp ${archs})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")

  # The device code of a static or object library is linked with whatever takes that library in.
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE ${flags})
  else()
    target_link_options(${target} PRIVATE ${flags})
  endif()

  # These exist where ompwave is part of the same build.
  foreach(part ompwave-device omptarget ompwave_sim)
    if(TARGET ${part})
      add_dependencies(${target} ${part})
    endif()
  endforeach()
endfunction()

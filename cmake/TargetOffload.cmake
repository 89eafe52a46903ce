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

# Gives `flags` for a link by the clang of `config`. Any other compiler, such as gfortran or the gcc
# of a project that imports the target, runs the link step as its linker.
function(_ompwave_link_options config flags result)
  cmake_path(GET config STEM clang)
  string(REPLACE "clang-" "" major ${clang})
  math(EXPR next "${major} + 1")
  foreach(lang C CXX)
    set(version "$<${lang}_COMPILER_VERSION>")
    list(APPEND cases "$<AND:$<LINK_LANG_AND_ID:${lang},Clang>,\
$<VERSION_GREATER_EQUAL:${version},${major}>,$<VERSION_LESS:${version},${next}>>")
  endforeach()
  list(JOIN cases , cases)
  get_property(dir GLOBAL PROPERTY OMPWAVE_PRIVATE_DIR)
  list(TRANSFORM flags REPLACE ".+" "$<$<OR:${cases}>:\\0>")
  set(${result} ${flags} "$<$<NOT:$<OR:${cases}>>:-B${dir}/${clang}/linker>" PARENT_SCOPE)
endfunction()

# Tells find_package(OpenMP) of the omp.h and libomp that ompwave's programs use. The clang may have
# none of its own. Other compilers, and the user's own settings, are left alone.
function(_ompwave_prepare_find_openmp)
  get_property(dir GLOBAL PROPERTY OMPWAVE_PRIVATE_DIR)
  foreach(lang C CXX)
    string(REGEX REPLACE "^Clang-([0-9]+).*" "${dir}/clang-\\1" folder
           "${CMAKE_${lang}_COMPILER_ID}-${CMAKE_${lang}_COMPILER_VERSION}")
    if(OpenMP_${lang}_FLAGS OR NOT EXISTS "${folder}/libomp.cfg" OR NOT EXISTS "${dir}/libomp.so")
      continue()
    endif()
    set(doc "Set by ompwave")
    set(OpenMP_${lang}_FLAGS "-fopenmp \"--config=${folder}/libomp.cfg\"" CACHE STRING ${doc} FORCE)
    set(OpenMP_${lang}_LIB_NAMES ompwave_libomp CACHE STRING ${doc} FORCE)
    set(OpenMP_ompwave_libomp_LIBRARY "${dir}/libomp.so" CACHE FILEPATH ${doc})
  endforeach()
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
  _ompwave_link_options("${config}" "${flags}" link_options)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE ${link_options})
  else()
    target_link_options(${target} PRIVATE ${link_options})
  endif()

  # These exist where ompwave is part of the same build.
  foreach(part ompwave-device omptarget ompwave_sim)
    if(TARGET ${part})
      add_dependencies(${target} ${part})
    endif()
  endforeach()
endfunction()

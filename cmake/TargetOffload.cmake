# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# ompwave_target_offload(TARGET ARCHS gfx90a [gfx1100 ...])
#
# Compiles the C and C++ sources of TARGET for those architectures and links it with ompwave. So too
# its Fortran sources, if the project's Fortran compiler is flang 22.
# Sanitizers that TARGET is built with apply to its host code only, unless it has -fgpu-sanitize too.

# Gives the config file for the one clang that compiles the project's C and C++.
function(_ompwave_config_file result)
  get_property(dir GLOBAL PROPERTY OMPWAVE_CONFIG_DIR)
  file(GLOB usable RELATIVE "${dir}" "${dir}/clang-*[0-9].cfg")
  _ompwave_flang_config_file(config) # its clang, for a project that has only Fortran
  string(REGEX REPLACE ".*/flang-" "clang-" config "${config}")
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
  if(NOT config)
    message(FATAL_ERROR "ompwave_target_offload: the project has no C or C++, and its Fortran "
                        "compiler is not flang 22, or this ompwave lacks the passes for clang 22.")
  endif()
  set(${result} "${dir}/${config}" PARENT_SCOPE)
endfunction()

# Gives the config file for the project's flang, or nothing if ompwave cannot serve its Fortran.
function(_ompwave_flang_config_file result)
  get_property(dir GLOBAL PROPERTY OMPWAVE_CONFIG_DIR)
  string(REGEX REPLACE "^LLVMFlang-([0-9]+).*" "${dir}/flang-\\1.cfg" config
         "${CMAKE_Fortran_COMPILER_ID}-${CMAKE_Fortran_COMPILER_VERSION}")
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR NOT IS_ABSOLUTE "${config}" OR NOT EXISTS "${config}")
    set(config "")
  endif()
  set(${result} "${config}" PARENT_SCOPE)
endfunction()

# Gives `flags` for a link by the clang of `config`, and `flang_flags`, if any, for one by its flang.
# Any other compiler, such as gfortran or the gcc of a project that imports the target, runs the link
# step as its linker.
function(_ompwave_link_options config flags flang_flags result)
  cmake_path(GET config STEM clang)
  string(REPLACE "clang-" "" major ${clang})
  math(EXPR next "${major} + 1")
  foreach(lang C CXX Fortran)
    set(version "$<${lang}_COMPILER_VERSION>")
    set(by_${lang} "$<AND:$<LINK_LANG_AND_ID:${lang},Clang,LLVMFlang>,\
$<VERSION_GREATER_EQUAL:${version},${major}>,$<VERSION_LESS:${version},${next}>>")
  endforeach()
  set(cases "${by_C},${by_CXX}")
  get_property(dir GLOBAL PROPERTY OMPWAVE_PRIVATE_DIR)
  list(TRANSFORM flags REPLACE ".+" "$<$<OR:${cases}>:\\0>")
  if(flang_flags)
    list(TRANSFORM flang_flags REPLACE ".+" "$<${by_Fortran}:\\0>")
    string(APPEND cases ",${by_Fortran}")
  endif()
  set(${result} ${flags} ${flang_flags} "$<$<NOT:$<OR:${cases}>>:-B${dir}/${clang}/linker>" PARENT_SCOPE)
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

# Without `:xnack+`, clang 22 warns that it ignores the sanitizer, which ompwave's passes do not. A
# config file cannot silence the driver. This sees the flags that are set by now.
function(_ompwave_allow_gpu_sanitizer target list)
  get_target_property(given ${target} COMPILE_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(variable C_FLAGS CXX_FLAGS C_FLAGS_${type} CXX_FLAGS_${type})
    string(APPEND given " ${CMAKE_${variable}}")
  endforeach()
  if(given MATCHES "-fgpu-sanitize")
    set(${list} ${${list}} -Wno-option-ignored PARENT_SCOPE)
  endif()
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
  _ompwave_allow_gpu_sanitizer(${target} flags)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")

  _ompwave_flang_config_file(flang_config)
  set(flang_flags "")
  get_target_property(fortran_sources ${target} SOURCES)
  list(FILTER fortran_sources INCLUDE REGEX "\\.[fF]([0-9][0-9]|or|OR)?$")
  if(flang_config AND config MATCHES "clang-22\\.cfg$")
    set(flang_flags "--config=${flang_config}" -fopenmp ${archs})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${flang_flags}>")
  elseif(fortran_sources)
    message(NOTICE "ompwave: the Fortran of ${target} will not offload. That needs flang 22, with "
                   "clang 22 for C and C++.")
  endif()

  # The device code of a static or object library is linked with whatever takes that library in.
  _ompwave_link_options("${config}" "${flags}" "${flang_flags}" link_options)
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

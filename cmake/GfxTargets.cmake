# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Turns OMPWAVE_GFX_TARGETS into the names that each clang N builds for: OMPWAVE_CLANG_N_GFX.

set(gfx_table "${PROJECT_SOURCE_DIR}/include/ompwave/gfx_targets.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${gfx_table}")

# Sets OMPWAVE_ALL_GFX to the table's names, and NAME_oldest_clang for each.
macro(ompwave_read_gfx_table)
  set(OMPWAVE_ALL_GFX "")
  file(STRINGS "${gfx_table}" rows REGEX "^GFX_TARGET\\(")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "\\((gfx[0-9a-f]+), *[0-9]+, *[0-9]+, *([0-9]+)" row "${row}")
    list(APPEND OMPWAVE_ALL_GFX ${CMAKE_MATCH_1})
    set(${CMAKE_MATCH_1}_oldest_clang ${CMAKE_MATCH_2})
  endforeach()
endmacro()

function(ompwave_requested_gfx result)
  string(TOLOWER "${OMPWAVE_GFX_TARGETS}" text)
  string(REGEX REPLACE ":(xnack|sramecc)[+-]" "" text "${text}")
  string(REPLACE "all" "${OMPWAVE_ALL_GFX}" text "${text}")
  string(REGEX MATCHALL "[^;, ]+" names "${text}")
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

function(ompwave_assign_gfx)
  ompwave_requested_gfx(requested)
  set(unknown ${requested})
  foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
    execute_process(COMMAND "${OMPWAVE_CLANG_${version}}" --target=amdgcn-amd-amdhsa -nogpulib
                            --print-supported-cpus OUTPUT_VARIABLE cpus ERROR_VARIABLE cpus)
    string(REGEX MATCHALL "gfx(9|1[0-9])[0-9a-f][0-9a-f]" known "${cpus}")
    set(names "")
    foreach(name IN LISTS requested)
      if(name IN_LIST known AND NOT "${${name}_oldest_clang}" GREATER version)
        list(APPEND names ${name})
        list(REMOVE_ITEM unknown ${name})
      elseif(name IN_LIST OMPWAVE_ALL_GFX AND NOT name IN_LIST OMPWAVE_GFX_TARGETS)
        list(REMOVE_ITEM unknown ${name}) # `all` means all that this clang has
      endif()
    endforeach()
    set(OMPWAVE_CLANG_${version}_GFX ${names} PARENT_SCOPE)
  endforeach()
  if(unknown)
    list(JOIN unknown ", " unknown)
    message(FATAL_ERROR "OMPWAVE_GFX_TARGETS: ${unknown} is no gfx9 or later processor that clang "
                        "${OMPWAVE_NEWEST_CLANG} knows. `rocminfo` prints your GPU's name.")
  endif()
endfunction()

ompwave_read_gfx_table()
ompwave_assign_gfx()

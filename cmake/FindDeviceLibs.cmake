# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds ROCm's device-libs, the bitcode behind <math.h> on the device: ROCm's own, else the system's.
#
# Gives DeviceLibs_DIRECTORY, the target DeviceLibs::ocml, and DeviceLibs_VERSION. The files carry no
# release number, so the version is that of the newest code object which they support.

# A clang cannot read the bitcode of a later one, such as that of a new ROCm.
function(device_libs_readable result folder)
  list(GET OMPWAVE_CLANG_VERSIONS -1 oldest)
  execute_process(COMMAND "${OMPWAVE_CLANG_${oldest}_LINK}" "${folder}/ocml.bc" -o /dev/null
                  RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    message(STATUS "ompwave: clang ${oldest} cannot read the device-libs in ${folder}")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_path(DeviceLibs_DIRECTORY ocml.bc VALIDATOR device_libs_readable
  HINTS "${OMPWAVE_ROCM_ROOT}" "${OMPWAVE_CLANG_${OMPWAVE_NEWEST_CLANG}_BIN}/.."
  PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode
                lib/clang/${OMPWAVE_NEWEST_CLANG}/amdgcn/bitcode
                lib/clang/${OMPWAVE_NEWEST_CLANG}/lib/amdgcn/bitcode)
mark_as_advanced(DeviceLibs_DIRECTORY)
find_file(DeviceLibs_OCML ocml.bc PATHS "${DeviceLibs_DIRECTORY}" NO_DEFAULT_PATH NO_CACHE
          NO_CMAKE_FIND_ROOT_PATH)
file(GLOB DeviceLibs_VERSION "${DeviceLibs_DIRECTORY}/oclc_abi_version_*.bc")
string(REGEX REPLACE ".*_([0-9]+)00\\.bc$" "\\1" DeviceLibs_VERSION "${DeviceLibs_VERSION}")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DeviceLibs REQUIRED_VARS DeviceLibs_OCML
  VERSION_VAR DeviceLibs_VERSION
  REASON_FAILURE_MESSAGE
  "Install rocm-device-libs 5.2 or later, or set DeviceLibs_DIRECTORY to the folder of ocml.bc.")

if(DeviceLibs_FOUND AND NOT TARGET DeviceLibs::ocml)
  add_library(DeviceLibs::ocml UNKNOWN IMPORTED)
  set_target_properties(DeviceLibs::ocml PROPERTIES IMPORTED_LOCATION "${DeviceLibs_OCML}")
endif()

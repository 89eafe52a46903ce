# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds ROCr's HSA headers. The library itself is opened at run time, so it is not needed here.
#
# Gives the target HSA::headers, for <hsa/hsa.h>, and HSA_VERSION, the version of AMD's extensions.

find_path(HSA_INCLUDE_DIR hsa/hsa_ext_amd.h HINTS "${OMPWAVE_ROCM_ROOT}/include")
mark_as_advanced(HSA_INCLUDE_DIR)
if(HSA_INCLUDE_DIR)
  file(STRINGS "${HSA_INCLUDE_DIR}/hsa/hsa_ext_amd.h" HSA_VERSION
       REGEX "^#define HSA_AMD_INTERFACE_VERSION_M")
  string(REGEX MATCHALL "[0-9]+" HSA_VERSION "${HSA_VERSION}")
  list(JOIN HSA_VERSION "." HSA_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HSA REQUIRED_VARS HSA_INCLUDE_DIR VERSION_VAR HSA_VERSION
  REASON_FAILURE_MESSAGE
  "Install libhsa-runtime-dev (Debian) or hsa-rocr-dev (ROCm), or set HSA_INCLUDE_DIR.")

if(HSA_FOUND AND NOT TARGET HSA::headers)
  add_library(HSA::headers INTERFACE IMPORTED)
  target_include_directories(HSA::headers INTERFACE "${HSA_INCLUDE_DIR}")
endif()

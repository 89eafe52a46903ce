# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Installing and packaging. The build tree already has a prefix's layout, so it is copied as it is.

include(CMakePackageConfigHelpers)
set(libdir ${OMPWAVE_INSTALL_LIBDIR})
set(package_dir "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/ompwave")

file(RELATIVE_PATH package_to_prefix "${package_dir}" "${PROJECT_BINARY_DIR}")
configure_file(cmake/templates/ompwaveConfig.cmake.in "${package_dir}/ompwaveConfig.cmake" @ONLY)
configure_file(cmake/TargetOffload.cmake "${package_dir}/" COPYONLY)
write_basic_package_version_file("${package_dir}/ompwaveConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
configure_file(cmake/templates/ompwave-implicit.in "${PROJECT_BINARY_DIR}/bin/ompwave-implicit" @ONLY)

# A project that vendors ompwave gets what find_package would give it.
include(TargetOffload)
set_property(GLOBAL PROPERTY OMPWAVE_CONFIG_DIR "${PROJECT_BINARY_DIR}/share/ompwave")
set_property(GLOBAL PROPERTY OMPWAVE_PRIVATE_DIR "${OMPWAVE_PRIVATE_DIR}")
foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  configure_file(cmake/templates/libomp.cfg "${OMPWAVE_PRIVATE_DIR}/clang-${version}/" COPYONLY)
endforeach()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT OMPWAVE_INTO_LLVM)
  _ompwave_prepare_find_openmp()
endif()
if(TARGET omptarget)
  add_library(ompwave::omptarget ALIAS omptarget)
endif()

# Bitcode suits one clang only, so it goes where LLVM keeps its own only if there is no choice.
if(OMPWAVE_CLANG_VERSIONS STREQUAL OMPWAVE_NEWEST_CLANG)
  list(TRANSFORM OMPWAVE_CLANG_${OMPWAVE_NEWEST_CLANG}_GFX REPLACE ".+" "libomptarget-amdgpu-\\0.bc"
       OUTPUT_VARIABLE bitcodes)
  foreach(file IN LISTS bitcodes ITEMS libomptarget.devicertl.a)
    file(CREATE_LINK ompwave/clang-${OMPWAVE_NEWEST_CLANG}/${file}
         "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${file}" SYMBOLIC)
  endforeach()
endif()

foreach(folder bin ${libdir} share)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${folder}/" DESTINATION ${folder} USE_SOURCE_PERMISSIONS)
endforeach()
install(DIRECTORY examples DESTINATION share/ompwave)
install(FILES LICENSE.TXT README.md DESTINATION share/doc/ompwave OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/ompwave OPTIONAL)
if(OMPWAVE_INTO_LLVM)
  set(at @)
  set(default_options "../${libdir}/ompwave/clang-${OMPWAVE_NEWEST_CLANG}/offload.cfg")
  if(OMPWAVE_FLANG_DIR AND OMPWAVE_NEWEST_CLANG EQUAL 22)
    set(default_flang_options "../${libdir}/ompwave/clang-22/flang/offload.cfg")
  endif()
  configure_file(cmake/templates/default_configs.cmake.in default_configs.cmake @ONLY)
  install(SCRIPT "${PROJECT_BINARY_DIR}/default_configs.cmake")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackagePrefix.cmake")
  set(CPACK_PACKAGE_CONTACT "ompwave")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/templates/prerm")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${OMPWAVE_NEWEST_CLANG}, \
clang-tools-${OMPWAVE_NEWEST_CLANG}, lld-${OMPWAVE_NEWEST_CLANG}, libhsa-runtime64-1 | hsa-rocr")
  include(CPack)
endif()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The link step. It needs the C library alone, so a build of the device library alone has it too.
add_library(ompwave_link OBJECT
  archives.c arguments.c device_code.c device_options.c files.c inputs.c main.c toolchain.c words.c
  ${PROJECT_SOURCE_DIR}/libomptarget/images/offload_binary.c
  ${PROJECT_SOURCE_DIR}/plugins/common/status.c)
target_include_directories(ompwave_link PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                ${PROJECT_SOURCE_DIR}/libomptarget)

add_library(ompwave_sanitizer_defaults STATIC sanitizer_defaults.c)
target_compile_options(ompwave_sanitizer_defaults PRIVATE -fno-sanitize=all -fno-lto)
set_target_properties(ompwave_sanitizer_defaults PROPERTIES OUTPUT_NAME sanitizer-defaults PREFIX ""
                      ARCHIVE_OUTPUT_DIRECTORY "${OMPWAVE_PRIVATE_DIR}")
add_dependencies(ompwave-device ompwave_sanitizer_defaults)

# Each clang's folder has a copy, which learns from its place what it serves.
foreach(version IN LISTS OMPWAVE_CLANG_VERSIONS)
  set(dir "${OMPWAVE_PRIVATE_DIR}/clang-${version}")
  add_executable(ompwave-link-${version} $<TARGET_OBJECTS:ompwave_link>)
  set_target_properties(ompwave-link-${version} PROPERTIES OUTPUT_NAME clang-linker-wrapper
                        RUNTIME_OUTPUT_DIRECTORY "${dir}" INSTALL_RPATH "")
  add_dependencies(ompwave-device ompwave-link-${version})

  file(MAKE_DIRECTORY "${dir}/linker")
  foreach(name ld ld.bfd ld.gold ld.lld ld.mold)
    file(CREATE_LINK ../clang-linker-wrapper "${dir}/linker/${name}" SYMBOLIC)
  endforeach()
endforeach()

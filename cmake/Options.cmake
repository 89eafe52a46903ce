# Everything that a user can set when configuring. docs/install.md describes each.

set(OMPWAVE_CLANGS "" CACHE STRING "The clangs to build the device library for (default: found)")
set(OMPWAVE_GFX_TARGETS "all" CACHE STRING "gfx names; `all` stands for those of gfx_targets.def")
set(OMPWAVE_DEPS_DIR "${PROJECT_BINARY_DIR}/deps" CACHE PATH
    "Unpacked Debian packages, a folder for each, searched before the system")
set(OMPWAVE_SANITIZE "" CACHE STRING "Build the host code with -fsanitize=<this>")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type of the host code" FORCE)
endif()

set(OMPWAVE_WARNINGS -Wall -Wextra)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND OMPWAVE_WARNINGS -Werror)
endif()

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#
# Turns Refold on for a whole project, with no change to the project:
#
#   cmake -DCMAKE_PROJECT_INCLUDE=/path/to/refold-all.cmake [-DREFOLD_OPTIONS="-refold-..."] ...
#
# -DREFOLD_NO_LTO=ON leaves the linker alone. See docs/cmake.md.

# CMake includes this after each project(), and the first covers the others.
include_guard(GLOBAL)

function(_refold_enable_from_cache)
  separate_arguments(options UNIX_COMMAND "${REFOLD_OPTIONS}")
  if(REFOLD_NO_LTO)
    set(no_lto NO_LTO)
  endif()
  refold_enable_all(${no_lto} OPTIONS ${options})
endfunction()

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/cmake/RefoldTargets.cmake")
  # Installed. This also answers a find_package(Refold) of the project's own.
  set(Refold_DIR "${CMAKE_CURRENT_LIST_DIR}/cmake")
  include("${Refold_DIR}/RefoldConfig.cmake")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/llvm-plugin.cmake")
endif()
_refold_enable_from_cache()

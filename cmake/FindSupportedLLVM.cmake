# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds the LLVM in LLVM_DIR, or else the newest one that Refold supports.

set(supported_majors 22 21 20 19)

if(NOT LLVM_DIR)
  set(wanted_majors ${supported_majors})
  # Inside a user's project, the plugin is for that project's compiler.
  if(NOT REFOLD_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    string(REGEX MATCH "^[0-9]+" compiler_major "${CMAKE_CXX_COMPILER_VERSION}")
    if(compiler_major IN_LIST supported_majors)
      list(PREPEND wanted_majors ${compiler_major})
    endif()
  endif()
  foreach(major IN LISTS wanted_majors)
    find_package(LLVM ${major}.1 QUIET CONFIG HINTS /usr/lib/llvm-${major})
    if(LLVM_FOUND)
      break()
    endif()
  endforeach()
else()
  # Without NO_DEFAULT_PATH, CMake would answer a wrong LLVM_DIR with any LLVM.
  set(given_llvm_dir "${LLVM_DIR}")
  find_package(LLVM QUIET CONFIG NO_DEFAULT_PATH)
  if(NOT LLVM_FOUND)
    message(FATAL_ERROR "Refold: LLVM_DIR (${given_llvm_dir}) holds no LLVMConfig.cmake.")
  endif()
endif()

list(JOIN supported_majors ", " supported_text)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Refold needs the development files of one of LLVM ${supported_text}. "
    "Install them (Debian: llvm-22-dev), or set LLVM_DIR to the directory of LLVMConfig.cmake.")
elseif(NOT LLVM_VERSION_MAJOR IN_LIST supported_majors)
  message(FATAL_ERROR "Refold supports LLVM ${supported_text}, "
    "but ${LLVM_DIR} holds LLVM ${LLVM_PACKAGE_VERSION}.")
endif()
message(STATUS "Refold: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")

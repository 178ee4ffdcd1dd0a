# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
project(Refold VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "LLVM plugin for two-address lowering, branch folding and PowerPC's hooks")

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" REFOLD_TOP_LEVEL)
if(REFOLD_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(REFOLD_ASSERTIONS "Keep Refold's own assertions on" OFF)
option(REFOLD_WERROR "Treat warnings in lib/ as errors" OFF)

if(LLVM_EXTERNAL_REFOLD_SOURCE_DIR AND COMMAND add_llvm_pass_plugin)
  set(REFOLD_IN_LLVM_TREE ON)
else()
  include(cmake/FindSupportedLLVM.cmake)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(lib)
if(NOT REFOLD_IN_LLVM_TREE)
  include(llvm-plugin.cmake)
endif()
if(REFOLD_TOP_LEVEL)
  include(cmake/Install.cmake)
  add_subdirectory(test)
endif()

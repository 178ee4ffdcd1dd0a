# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A downstream tool, linked against LLVM's static libraries.
cmake_minimum_required(VERSION 3.20)
project(MiniLLC LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
# conda-forge keeps the libraries that LLVM needs in LLVM's prefix.
list(APPEND CMAKE_PREFIX_PATH ${LLVM_DIR}/../../..)
find_package(LLVM REQUIRED CONFIG)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_executable(mini-llc mini-llc.cpp)

if(LLVM_EXTERNAL_REFOLD_SOURCE_DIR)
  # Stands in for LLVM's own build, with the CMake modules that it installs.
  list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
  include(AddLLVM)
  set(LLVM_RUNTIME_OUTPUT_INTDIR ${PROJECT_BINARY_DIR}/bin)
  set(LLVM_LIBRARY_OUTPUT_INTDIR ${PROJECT_BINARY_DIR}/lib)
  set(LLVM_ENABLE_RTTI OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_subdirectory(${LLVM_EXTERNAL_REFOLD_SOURCE_DIR} refold)
  get_property(refold GLOBAL PROPERTY LLVM_STATIC_EXTENSIONS)
  target_compile_definitions(mini-llc PRIVATE LINKED_INTO_TOOLS)
  target_include_directories(mini-llc PRIVATE ${LLVM_EXTERNAL_REFOLD_SOURCE_DIR}/lib)
else()
  find_package(Refold REQUIRED)
  set(refold Refold::Static)
endif()
target_link_libraries(mini-llc PRIVATE ${refold} LLVMCodeGen LLVMTarget LLVMPowerPCCodeGen)

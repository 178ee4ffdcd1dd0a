# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Firmware for QEMU's mps2-an386, a Cortex-M4. See cross-builds.md in the manual.
cmake_minimum_required(VERSION 3.20)
project(Firmware LANGUAGES C)
option(WITH_REFOLD "Compile with Refold" ON)

add_executable(firmware startup.c main.c)
set_target_properties(firmware PROPERTIES
  SUFFIX .elf
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/board.ld)
target_compile_options(firmware PRIVATE -Oz -g -Wall)
target_link_options(firmware PRIVATE -T ${PROJECT_SOURCE_DIR}/board.ld)

if(WITH_REFOLD)
  # The plugin runs on the host, so it does not lie below the target's root.
  find_package(Refold REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  refold_enable(firmware OPTIONS -refold-verify -refold-stamp)
endif()

add_custom_target(run COMMAND firmware DEPENDS firmware VERBATIM)

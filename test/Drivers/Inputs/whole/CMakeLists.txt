# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Knows of Refold only where one target makes its own choice.
cmake_minimum_required(VERSION 3.20)
project(Whole LANGUAGES C ASM)
add_compile_options(-O2 -Werror)
add_subdirectory(library)
add_custom_target(nothing)

add_executable(program ../main.c ../portable/preprocessed.S)
target_link_libraries(program tokens)

add_executable(opted-out ../main.c)
target_link_libraries(opted-out tokens)
refold_enable(opted-out OPTIONS -refold-stamp -refold-disable=all)

add_executable(listed ../main.c)
target_link_libraries(listed tokens)
refold_enable(listed OPTIONS -refold-stamp "-refold-ignorelist=${CMAKE_BINARY_DIR}/../my list.txt")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Knows nothing of Refold, which CMAKE_PROJECT_INCLUDE turns on.
cmake_minimum_required(VERSION 3.20)
project(Hello LANGUAGES C)
add_executable(hello hello.c)

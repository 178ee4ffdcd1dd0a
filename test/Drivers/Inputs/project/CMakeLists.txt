# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A user's project. WAY says how it gets Refold.
cmake_minimum_required(VERSION 3.20)
project(User LANGUAGES C)

if(WAY STREQUAL "checkout")
  include(${REFOLD_SOURCE}/llvm-plugin.cmake)
elseif(WAY STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(Refold GIT_REPOSITORY ${REFOLD_SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(Refold)
else()
  find_package(Refold 0.1 REQUIRED)
endif()

set(options OPTIONS -refold-verify -refold-stats -refold-stamp ${MORE_OPTIONS})
add_compile_options(-O2 -Werror)

add_executable(plain ../main.c ../tokens.c)
refold_enable(plain NO_LTO ${options})

# Only the library is enabled, yet its code is generated when `thin` is linked.
add_library(tokens STATIC ../tokens.c)
refold_enable(tokens ${options})
add_executable(thin ../main.c)
target_link_libraries(thin tokens)
target_compile_options(tokens PUBLIC -flto=thin)
target_link_options(tokens INTERFACE -flto=thin "LINKER:--thinlto-cache-dir=${LTO_CACHE}")

add_executable(full ../main.c ../tokens.c)
target_compile_options(full PRIVATE -flto=full)
target_link_options(full PRIVATE -flto=full)
refold_enable(full ${options})

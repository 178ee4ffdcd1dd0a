# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Clang and lld for a Cortex-M4, with picolibc and libgcc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)

if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
endif()
set(CMAKE_C_COMPILER_TARGET thumbv7em-none-eabi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Debian's picolibc-arm-none-eabi. One that you built has its libraries in lib itself.
set(PICOLIBC /usr/lib/picolibc/arm-none-eabi CACHE PATH "picolibc's prefix")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_C_COMPILER PICOLIBC)

set(core -mthumb -mcpu=cortex-m4 -mfloat-abi=soft)
execute_process(COMMAND arm-none-eabi-gcc ${core} -print-multi-directory
  OUTPUT_VARIABLE multilib OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND arm-none-eabi-gcc ${core} -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

list(JOIN core " " core)
set(CMAKE_C_FLAGS_INIT "${core} -nostdlibinc -ffunction-sections -fdata-sections")
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${PICOLIBC}/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -nostdlib -Wl,--gc-sections")
set(CMAKE_C_STANDARD_LIBRARIES
  "\"-L${PICOLIBC}/lib/${multilib}\" \"-L${PICOLIBC}/lib\" -lc -lsemihost \"${libgcc}\"")

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-system-arm -M mps2-an386 -nodefaults -display none
  -chardev stdio,id=console -semihosting-config enable=on,chardev=console -kernel)

set(CMAKE_FIND_ROOT_PATH "${PICOLIBC}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

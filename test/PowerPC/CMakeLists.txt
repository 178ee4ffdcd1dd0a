# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(CommuteToNew MODULE Inputs/CommuteToNew.cpp)
target_include_directories(CommuteToNew SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(CommuteToNew PRIVATE -fno-rtti -fno-exceptions)
set_target_properties(CommuteToNew PROPERTIES PREFIX "")

add_library(CheckWitness MODULE Inputs/CheckWitness.cpp)
target_link_libraries(CheckWitness PRIVATE RefoldObjects)
set_target_properties(CheckWitness PROPERTIES PREFIX "")
add_dependencies(check-refold CommuteToNew CheckWitness)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(CheckPair MODULE Inputs/CheckEdit.cpp Inputs/CheckPair.cpp)
target_link_libraries(CheckPair PRIVATE RefoldObjects)
set_target_properties(CheckPair PROPERTIES PREFIX "")
add_dependencies(check-refold CheckPair)

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(RefoldObjects OBJECT)
target_include_directories(RefoldObjects PUBLIC . ../include)
target_include_directories(RefoldObjects SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(RefoldObjects PRIVATE REFOLD_VERSION="${PROJECT_VERSION}")
target_compile_options(RefoldObjects
  PUBLIC -fno-rtti -fno-exceptions $<$<BOOL:${REFOLD_ASSERTIONS}>:-UNDEBUG>
  PRIVATE -Wall -Wextra $<$<BOOL:${REFOLD_WERROR}>:-Werror>)
set_target_properties(RefoldObjects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

foreach(part Support Machine TwoAddress BranchFolding PowerPC Check Plugin)
  add_subdirectory(${part})
endforeach()

# The host brings LLVM. Linking a libLLVM here would tie the file to one host.
add_library(Refold MODULE $<TARGET_OBJECTS:RefoldObjects>)
set_target_properties(Refold PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

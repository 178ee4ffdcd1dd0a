# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(OperandProperties
  OperandProperties.cpp
  ${PROJECT_SOURCE_DIR}/lib/Machine/Operands.cpp
  ${PROJECT_SOURCE_DIR}/lib/Machine/RegisterFlags.cpp)
target_include_directories(OperandProperties PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(OperandProperties SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(OperandProperties PRIVATE -fno-rtti -fno-exceptions)
target_link_libraries(OperandProperties PRIVATE LLVM)
add_dependencies(check-refold OperandProperties)

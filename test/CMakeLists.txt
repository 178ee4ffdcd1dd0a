# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Not every LLVM comes with lit, and any recent one will do.
find_program(REFOLD_LIT NAMES lit llvm-lit lit.py
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit
  PATHS /usr/lib/llvm-22/bin)
add_custom_target(check-refold
  COMMAND ${REFOLD_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS Refold RefoldStatic
  USES_TERMINAL)
add_subdirectory(Check)
add_subdirectory(PowerPC)
add_subdirectory(Unit)

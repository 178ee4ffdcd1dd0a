# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Installation and the Debian package. Every path holds the LLVM major, so that
# builds for several of them can share a prefix.

include(CMakePackageConfigHelpers)

set(package refold-${LLVM_VERSION_MAJOR})
set(home lib/${package})

install(TARGETS Refold RefoldStatic EXPORT RefoldTargets
  LIBRARY DESTINATION ${home}
  ARCHIVE DESTINATION ${home}
  INCLUDES DESTINATION ${home}/include)
install(DIRECTORY include/refold DESTINATION ${home}/include)
install(FILES LICENSE DESTINATION share/doc/${package} RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/${package})

configure_file(cmake/RefoldConfigVersion.cmake.in package/RefoldConfigVersion.cmake @ONLY)
write_basic_package_version_file(package/RefoldReleaseCheck.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT RefoldTargets NAMESPACE Refold:: DESTINATION ${home}/cmake)
install(FILES llvm-plugin.cmake DESTINATION ${home})
install(FILES cmake/RefoldConfig.cmake cmake/linker.sh.in
  ${PROJECT_BINARY_DIR}/package/RefoldConfigVersion.cmake
  ${PROJECT_BINARY_DIR}/package/RefoldReleaseCheck.cmake
  DESTINATION ${home}/cmake)
install(PROGRAMS cmake/compile-launcher.sh DESTINATION ${home}/cmake)

function(install_command command arguments)
  configure_file(cmake/command.sh.in package/${command} @ONLY)
  install(PROGRAMS utils/${command} DESTINATION ${home}/utils)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/package/${command}
    DESTINATION bin RENAME ${command}-${LLVM_VERSION_MAJOR})
endfunction()
install_command(refold-bisect "")
install_command(refold-compare
  "--plugin \"$home/Refold.so\" --llvm-bin \"${LLVM_TOOLS_BINARY_DIR}\"")
install(DIRECTORY utils/refoldtools DESTINATION ${home}/utils
  REGEX "/refoldtools/(.*/)?(bench|fuzz|__pycache__)$" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${package})
set(CPACK_PACKAGE_CONTACT "The Refold project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The plugin links no libLLVM, so no tool could work this out.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libllvm${LLVM_VERSION_MAJOR} (>= 1:${LLVM_PACKAGE_VERSION}~), libc6, libstdc++6, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}")
include(CPack)

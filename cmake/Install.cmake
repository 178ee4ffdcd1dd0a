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
# So that a build of the plugin alone can be installed. The two share their objects.
add_dependencies(Refold RefoldStatic)
install(DIRECTORY include/refold DESTINATION ${home}/include)
install(FILES LICENSE DESTINATION share/doc/${package} RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/${package})
# Not below share/doc, which small systems leave out.
install(DIRECTORY examples DESTINATION share/${package})

configure_file(cmake/RefoldConfigVersion.cmake.in package/RefoldConfigVersion.cmake @ONLY)
# The plugin runs on the host, whatever the size of the target's pointers.
write_basic_package_version_file(package/RefoldReleaseCheck.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT RefoldTargets NAMESPACE Refold:: DESTINATION ${home}/cmake)
install(FILES llvm-plugin.cmake refold-all.cmake DESTINATION ${home})
install(FILES cmake/RefoldConfig.cmake cmake/linker.sh.in
  ${PROJECT_BINARY_DIR}/package/RefoldConfigVersion.cmake
  ${PROJECT_BINARY_DIR}/package/RefoldReleaseCheck.cmake
  DESTINATION ${home}/cmake)
install(PROGRAMS cmake/compile-launcher.sh DESTINATION ${home}/cmake)

# One file for the build tree, and one that follows the prefix wherever it lies.
get_target_property(pc_plugin Refold REFOLD_FILE)
string(REPLACE " " "\\ " pc_plugin "${pc_plugin}")
string(REPLACE " " "\\ " pc_home "${PROJECT_SOURCE_DIR}")
set(pc_data "${pc_home}")
configure_file(cmake/refold.pc.in lib/pkgconfig/${package}.pc @ONLY)
set(pc_home "\${pcfiledir}/../../${home}")
set(pc_data "\${pcfiledir}/../${package}")
set(pc_plugin "${pc_home}/Refold.so")
configure_file(cmake/refold.pc.in package/${package}.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/${package}.pc DESTINATION share/pkgconfig)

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
  "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}, pkgconf")
include(CPack)

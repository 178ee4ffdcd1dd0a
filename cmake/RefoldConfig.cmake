# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The plugin is a module of the host's, even if the target has no such thing.
get_property(_refold_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/RefoldTargets.cmake")
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS "${_refold_shared}")
unset(_refold_shared)

include("${CMAKE_CURRENT_LIST_DIR}/../llvm-plugin.cmake")

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#
# refold_enable(<target> [NO_LTO] [OPTIONS <-refold-option>...])
#
# Compiles <target>'s C and C++ with Refold, and links it with an lld that loads
# Refold for LTO. NO_LTO leaves the linker alone. See docs/cmake.md.
#
# Include this file from a checkout; FetchContent and find_package do it for you.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

if(NOT TARGET Refold::Plugin)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}" refold EXCLUDE_FROM_ALL)
endif()

function(refold_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_LTO" "" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "refold_enable: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _refold_check_compilers(compiler)
  _refold_depend_on_plugin(${target} plugin witness)

  # ccache looks at the file behind -fplugin, but not at that behind
  # -fpass-plugin. The depfile entry recompiles when the plugin changes.
  set(flags "-fplugin=${plugin}" "SHELL:-Xclang \"-fdepfile-entry=${witness}\"")
  list(TRANSFORM arg_OPTIONS PREPEND "-mllvm=" OUTPUT_VARIABLE option_flags)
  list(APPEND flags ${option_flags})
  if(arg_NO_LTO)
    # This form warns if the target uses LTO after all.
    list(APPEND flags "-fpass-plugin=${plugin}")
  else()
    _refold_link_with_plugin(${target} "${compiler}" "${plugin}" "${arg_OPTIONS}")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  _refold_add_compile_launcher(${target})
endfunction()

# Stops unless each compiler can load the plugin, and returns one of them.
function(_refold_check_compilers out_compiler)
  get_target_property(major Refold::Plugin REFOLD_LLVM_MAJOR)
  foreach(lang C CXX)
    if(NOT CMAKE_${lang}_COMPILER_LOADED)
      continue()
    endif()
    if(NOT CMAKE_${lang}_COMPILER_ID STREQUAL "Clang"
       OR NOT CMAKE_${lang}_COMPILER_VERSION MATCHES "^${major}\\.")
      message(FATAL_ERROR "refold_enable: this Refold needs Clang ${major}, but "
        "CMAKE_${lang}_COMPILER (${CMAKE_${lang}_COMPILER}) is "
        "${CMAKE_${lang}_COMPILER_ID} ${CMAKE_${lang}_COMPILER_VERSION}.")
    endif()
    set(${out_compiler} "${CMAKE_${lang}_COMPILER}" PARENT_SCOPE)
  endforeach()
endfunction()

# Has the plugin built before <target> if need be, and returns its path and
# that of a file which changes with it.
function(_refold_depend_on_plugin target out_plugin out_witness)
  get_target_property(installed Refold::Plugin IMPORTED)
  if(installed)
    get_target_property(plugin Refold::Plugin LOCATION)
    set(witness "${plugin}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "refold_enable: a cross build would compile the plugin for the wrong "
      "machine. Install Refold and use find_package(Refold).")
  else()
    get_target_property(plugin Refold::Plugin REFOLD_FILE)
    # Ninja waits for a custom command before compiling, and knows its output by
    # the absolute path that a depfile gives. Neither holds for a library.
    set(witness "${CMAKE_BINARY_DIR}/refold-plugin.stamp")
    if(NOT TARGET refold-plugin-built)
      add_custom_command(OUTPUT "${witness}" DEPENDS Refold VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E touch "${witness}")
      add_custom_target(refold-plugin-built DEPENDS "${witness}")
    endif()
    add_dependencies(${target} refold-plugin-built)
  endif()
  set(${out_plugin} "${plugin}" PARENT_SCOPE)
  set(${out_witness} "${witness}" PARENT_SCOPE)
endfunction()

function(_refold_add_compile_launcher target)
  set(launcher "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cmake/compile-launcher.sh")
  foreach(lang C CXX)
    get_property(existing TARGET ${target} PROPERTY ${lang}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${lang}_COMPILER_LAUNCHER "${launcher}" ${existing})
  endforeach()
  # The older way to name ccache. CMake puts it first, and it must come second.
  get_property(rule_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  if(rule_launcher)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE "\"${launcher}\" ${rule_launcher}")
    foreach(lang C CXX)
      set_property(TARGET ${target} PROPERTY ${lang}_COMPILER_LAUNCHER)
    endforeach()
  endif()
endfunction()

function(_refold_find_lld compiler out_lld)
  get_target_property(major Refold::Plugin REFOLD_LLVM_MAJOR)
  execute_process(COMMAND "${compiler}" -print-prog-name=ld.lld
    OUTPUT_VARIABLE lld OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${lld}" --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "LLD ${major}\\.")
    message(FATAL_ERROR "refold_enable: ${compiler} finds no lld ${major} (it tried '${lld}'). "
      "Install it (Debian: lld-${major}), or pass NO_LTO.")
  endif()
  set(${out_lld} "${lld}" PARENT_SCOPE)
endfunction()

function(_refold_quote_for_shell variable)
  string(REPLACE "'" "'\\''" text "${${variable}}")
  set(${variable} "'${text}'" PARENT_SCOPE)
endfunction()

# Writes a stand-in for lld, since lld takes no options for its plugins.
function(_refold_write_linker compiler plugin options out_linker)
  _refold_find_lld("${compiler}" lld)
  list(TRANSFORM options REPLACE "([ \t'\"\\\\])" "\\\\\\1")
  list(JOIN options " " options)
  string(SHA256 key "${lld};${plugin};${options}")
  string(SUBSTRING ${key} 0 12 key)
  set(linker "${CMAKE_BINARY_DIR}/refold-linkers/${key}/ld.lld")
  foreach(variable lld plugin options)
    _refold_quote_for_shell(${variable})
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cmake/linker.sh.in" "${linker}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                     WORLD_READ WORLD_EXECUTE)
  set(${out_linker} "${linker}" PARENT_SCOPE)
endfunction()

function(_refold_link_with_plugin target compiler plugin options)
  _refold_write_linker("${compiler}" "${plugin}" "${options}" linker)
  set(flags -fuse-ld=lld "--ld-path=${linker}")
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    target_link_options(${target} PRIVATE ${flags})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${plugin}")
    set_property(TARGET ${target} PROPERTY REFOLD_LINKS ON)
    return()
  endif()
  # Such a library's bitcode becomes code in whatever links it. That target's
  # own refold_enable, if any, has the last word.
  set(inherits "$<NOT:$<BOOL:$<TARGET_PROPERTY:REFOLD_LINKS>>>")
  target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:$<${inherits}:${flags}>>")
  set_property(TARGET ${target} APPEND PROPERTY
    INTERFACE_LINK_DEPENDS "$<BUILD_INTERFACE:${plugin}>")
endfunction()

cmake_policy(POP)

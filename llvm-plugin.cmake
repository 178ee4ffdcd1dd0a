# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#
# refold_enable(<target> [NO_LTO] [OPTIONS <-refold-option>...])
# refold_enable_all([NO_LTO] [OPTIONS <-refold-option>...])
#
# Compiles the C and C++ of <target>, or of every target in this directory and
# below, with Refold, and links it with an lld that loads Refold for LTO. NO_LTO
# leaves the linker alone. See docs/cmake.md.
#
# Include this file from a checkout; FetchContent and find_package do it for you.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

if(CMAKE_CROSSCOMPILING AND NOT TARGET Refold::Plugin)
  message(FATAL_ERROR "Refold: a cross build would compile the plugin for the wrong machine. "
    "Install Refold, and use find_package(Refold REQUIRED NO_CMAKE_FIND_ROOT_PATH).")
elseif(NOT TARGET Refold::Plugin)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}" refold EXCLUDE_FROM_ALL)
endif()

function(refold_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_LTO" "" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "refold_enable: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _refold_check_compilers(${target} compiler)
  if(NOT compiler)
    message(FATAL_ERROR "refold_enable: neither C nor C++ is enabled for ${target}.")
  endif()
  _refold_depend_on_plugin(${target} plugin witness)
  set_property(TARGET ${target} PROPERTY REFOLD_ENABLED ON)

  if(NOT arg_NO_LTO)
    _refold_link_with_plugin(${target} "${compiler}" "${plugin}" "${arg_OPTIONS}")
    list(PREPEND arg_OPTIONS -refold-lto-warning=false)
  endif()
  # ccache looks at the file behind -fplugin, and -fpass-plugin puts the options
  # into bitcode. The depfile entry recompiles when the plugin changes.
  set(flags "-fplugin=${plugin}" "-fpass-plugin=${plugin}"
    "SHELL:-Xclang \"-fdepfile-entry=${witness}\"")
  foreach(option IN LISTS arg_OPTIONS)
    if(option MATCHES "^--?refold-ignorelist=(.*)")
      _refold_copy_ignore_list("${CMAKE_MATCH_1}" copy)
      set(option "-refold-ignorelist=${copy}")
    endif()
    # A plain -mllvm also reaches the assembler, which would reject the option.
    string(REGEX REPLACE "([ \t'\"\\\\])" "\\\\\\1" option "${option}")
    list(APPEND flags "SHELL:-Xclang=-mllvm -Xclang=${option}")
  endforeach()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  _refold_add_compile_launcher(${target})
endfunction()

function(refold_enable_all)
  cmake_parse_arguments(PARSE_ARGV 0 arg "NO_LTO" "" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "refold_enable_all: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # A deferred call would read its variables only when it runs.
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _refold_enable_below [==[${CMAKE_CURRENT_SOURCE_DIR}]==]
       [==[${ARGV}]==])")
endfunction()

function(_refold_enable_below directory arguments)
  if(directory STREQUAL CMAKE_CURRENT_FUNCTION_LIST_DIR)
    return() # Refold's own source.
  endif()
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_property(decided TARGET ${target} PROPERTY REFOLD_ENABLED SET)
    if(NOT decided AND type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
      _refold_check_compilers(${target} compiler)
      if(compiler)
        refold_enable(${target} ${arguments})
      endif()
    endif()
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _refold_enable_below("${child}" "${arguments}")
  endforeach()
endfunction()

# Stops unless each of <target>'s compilers can load the plugin, and returns one
# of them. A language may be enabled in the target's directory only.
function(_refold_check_compilers target out_compiler)
  get_target_property(major Refold::Plugin REFOLD_LLVM_MAJOR)
  get_target_property(directory ${target} SOURCE_DIR)
  set(${out_compiler} "" PARENT_SCOPE)
  foreach(lang C CXX)
    foreach(part COMPILER COMPILER_LOADED COMPILER_ID COMPILER_VERSION)
      get_directory_property(${part} DIRECTORY "${directory}" DEFINITION CMAKE_${lang}_${part})
    endforeach()
    if(NOT COMPILER_LOADED)
      continue()
    endif()
    if(NOT COMPILER_ID STREQUAL "Clang" OR NOT COMPILER_VERSION MATCHES "^${major}\\.")
      message(FATAL_ERROR "refold_enable: this Refold needs Clang ${major}, but "
        "CMAKE_${lang}_COMPILER (${COMPILER}) is ${COMPILER_ID} ${COMPILER_VERSION}.")
    endif()
    set(${out_compiler} "${COMPILER}" PARENT_SCOPE)
  endforeach()
endfunction()

# The copy is named after its content, so that an edit of the list changes the
# command line, which both the build tool and ccache notice.
function(_refold_copy_ignore_list file out_copy)
  get_filename_component(file "${file}" ABSOLUTE)
  if(NOT EXISTS "${file}" OR IS_DIRECTORY "${file}")
    message(FATAL_ERROR "refold_enable: the ignore list ${file} is not a file.")
  endif()
  file(SHA1 "${file}" key)
  set(copy "${CMAKE_BINARY_DIR}/refold-ignorelists/${key}.txt")
  configure_file("${file}" "${copy}" COPYONLY)
  set(${out_copy} "${copy}" PARENT_SCOPE)
endfunction()

# Has the plugin built before <target> if need be, and returns its path and
# that of a file which changes with it.
function(_refold_depend_on_plugin target out_plugin out_witness)
  get_target_property(installed Refold::Plugin IMPORTED)
  if(installed)
    get_target_property(plugin Refold::Plugin LOCATION)
    set(witness "${plugin}")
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
  # Each target's code carries its own choices. These are for bitcode that has none.
  list(FILTER options EXCLUDE REGEX "^--?refold-ignorelist=")
  list(TRANSFORM options REPLACE
    "^(--?refold-(disable=.*|conservative|force-bold|keep-call-sites))$" "-refold-default=\\1")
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
  set(flags "$<$<LINK_LANGUAGE:C,CXX>:-fuse-ld=lld;--ld-path=${linker}>")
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

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(RefoldObjects OBJECT)
target_include_directories(RefoldObjects PUBLIC . ../include)
target_include_directories(RefoldObjects SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(RefoldObjects PUBLIC REFOLD_VERSION="${PROJECT_VERSION}")
target_compile_options(RefoldObjects
  PUBLIC -fno-rtti -fno-exceptions $<$<BOOL:${REFOLD_ASSERTIONS}>:-UNDEBUG>
  # A project with no build type should not get a slow compiler for that.
  PRIVATE $<$<CONFIG:>:-O2> -Wall -Wextra $<$<BOOL:${REFOLD_WERROR}>:-Werror>)
target_precompile_headers(RefoldObjects PRIVATE Support/Precompiled.h)
set_target_properties(RefoldObjects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  INTERPROCEDURAL_OPTIMIZATION OFF
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

foreach(part Support Target Machine TwoAddress Recolor BranchFolding PowerPC Check Check/PowerPC Plugin)
  add_subdirectory(${part})
endforeach()

# Which of LLVM's libraries to link, static or shared, is the tool's choice.
add_library(RefoldStatic STATIC $<TARGET_OBJECTS:RefoldObjects>)
add_library(Refold::Static ALIAS RefoldStatic)
target_include_directories(RefoldStatic INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(RefoldStatic PROPERTIES
  EXPORT_NAME Static
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The host's options and registries point into the plugin until it ends. Lazy
# binding keeps loading cheap, and lets Entry.cpp name a host of another version.
set(module_options LINKER:-z,nodelete,-z,lazy,-Bsymbolic-functions)

if(REFOLD_IN_LLVM_TREE)
  # Makes LLVM_REFOLD_LINK_INTO_TOOLS choose between a module and a library.
  set(LLVM_LINK_COMPONENTS Analysis CodeGen Core MC Passes Support Target TargetParser
    TransformUtils)
  add_llvm_pass_plugin(Refold Plugin/Entry.cpp PARTIAL_SOURCES_INTENDED)
  target_sources(Refold PRIVATE $<TARGET_OBJECTS:RefoldObjects>)
  target_link_options(Refold PRIVATE ${module_options})
  # For the headers that LLVM generates.
  add_dependencies(RefoldObjects LLVMCodeGen)
  foreach(entry Refold obj.Refold)
    if(TARGET ${entry})
      add_dependencies(${entry} RefoldObjects)
      target_include_directories(${entry} PRIVATE . ../include)
      target_compile_definitions(${entry} PRIVATE REFOLD_VERSION="${PROJECT_VERSION}")
      if(LLVM_REFOLD_LINK_INTO_TOOLS)
        target_compile_definitions(${entry} PRIVATE LLVM_REFOLD_LINK_INTO_TOOLS)
      endif()
    endif()
  endforeach()
  return()
endif()

# The host brings LLVM. Linking a libLLVM here would tie the file to one host.
add_library(Refold MODULE Plugin/Entry.cpp)
add_library(Refold::Plugin ALIAS Refold)
target_link_libraries(Refold PRIVATE RefoldObjects ${CMAKE_DL_LIBS})
target_link_options(Refold PRIVATE ${module_options})
set_target_properties(Refold PROPERTIES
  PREFIX ""
  EXPORT_NAME Plugin
  INTERPROCEDURAL_OPTIMIZATION OFF
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  # The expression stops a generator from adding a directory per configuration.
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>
  REFOLD_FILE ${PROJECT_BINARY_DIR}/lib/Refold${CMAKE_SHARED_MODULE_SUFFIX}
  REFOLD_LLVM_MAJOR ${LLVM_VERSION_MAJOR}
  EXPORT_PROPERTIES REFOLD_LLVM_MAJOR)

# The plugin and the tool.

find_program(IGLP_LLVM_CONFIG NAMES llvm-config-22 llvm-config DOC "llvm-config of LLVM 22")
function(iglp_ask_llvm variable option)
  execute_process(COMMAND ${IGLP_LLVM_CONFIG} ${option} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

iglp_ask_llvm(llvm_version --version)
if(NOT llvm_version MATCHES "^22\\.")
  if(NOT llvm_version)
    set(llvm_version "none")
  endif()
  message(FATAL_ERROR "iglp needs LLVM 22, and found ${llvm_version}. Install llvm-22-dev, or name "
                      "its llvm-config with -DIGLP_LLVM_CONFIG=PATH. -DIGLP_LLVM=OFF builds the C "
                      "library alone.")
endif()
iglp_ask_llvm(llvm_headers --includedir)
iglp_ask_llvm(llvm_libraries --libdir)
iglp_ask_llvm(IGLP_LLVM_TOOLS --bindir)
iglp_ask_llvm(llvm_assertions --assertion-mode)
find_library(IGLP_LLVM_LIBRARY NAMES LLVM-22 LLVM HINTS ${llvm_libraries} REQUIRED)

add_library(iglp_llvm_headers INTERFACE)
target_include_directories(iglp_llvm_headers SYSTEM INTERFACE ${llvm_headers})
# The layout of ScheduleDAG depends on NDEBUG, so it follows LLVM's build and not ours.
target_compile_options(iglp_llvm_headers INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;$<IF:$<BOOL:${llvm_assertions}>,-U,-D>NDEBUG>")

# The passes. LLVM's symbols are left to the host.
iglp_sources(pass_sources llvm-plugin/annotate/*.c* llvm-plugin/codegen/*.cpp)
if(pass_sources)
  add_library(iglp_passes OBJECT ${pass_sources})
  target_link_libraries(iglp_passes PUBLIC iglp_core iglp_llvm_headers)
  add_library(iglp_plugin MODULE)
  # iglp-annotate's trial compiles are the tool's. Named as a file, the archive brings no libLLVM.
  target_link_libraries(iglp_plugin PRIVATE $<TARGET_FILE:iglp_front> iglp_passes)
  add_dependencies(iglp_plugin iglp_front)
  set_target_properties(iglp_plugin PROPERTIES OUTPUT_NAME iglp-plugin PREFIX "")
endif()

# Input, output, the executor and the chooser, with the C functions for what LLVM-C lacks.
iglp_sources(front_sources lib/execute/*.c lib/load/*.c lib/emit/*.c lib/choose/*.c lib/report/*.c
             llvm-plugin/bridge/*.cpp)
add_library(iglp_front STATIC ${front_sources})
target_link_libraries(iglp_front PUBLIC iglp_core iglp_llvm_headers ${IGLP_LLVM_LIBRARY} m)
include(cmake/page.cmake)

iglp_sources(tool_sources utils/iglp/*.c)
add_executable(iglp_tool ${tool_sources})
target_link_libraries(iglp_tool PRIVATE iglp_front $<TARGET_NAME_IF_EXISTS:iglp_passes>)
target_compile_definitions(iglp_tool PRIVATE IGLP_TOOL_VERSION="${PROJECT_VERSION}"
                           IGLP_PLUGIN_FROM_TOOL="../lib/iglp-plugin.so")
set_target_properties(iglp_tool PROPERTIES OUTPUT_NAME iglp)

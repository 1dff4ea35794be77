pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each unit/test_*.c is a program; they all share unit/support.
iglp_sources(unit_tests unit/test_*.c)
iglp_sources(unit_support unit/support/*.c)
add_library(iglp_test_support STATIC ${unit_support})
target_link_libraries(iglp_test_support PUBLIC iglp_core PkgConfig::CMOCKA)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE iglp_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_subdirectory(api)
add_subdirectory(release)
add_subdirectory(fuzz)
if(IGLP_INSTALL AND IGLP_LLVM AND NOT IGLP_SANITIZE)
  add_subdirectory(install)
endif()

if(IGLP_LLVM)
  add_library(mutation_oracle MODULE oracle/mutation.cpp)
  target_link_libraries(mutation_oracle PRIVATE iglp_core iglp_llvm_headers)
  set_target_properties(mutation_oracle PROPERTIES OUTPUT_NAME mutation-oracle PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  add_library(other_flags MODULE oracle/other_flags.cpp)
  target_link_libraries(other_flags PRIVATE iglp_llvm_headers)
  set_target_properties(other_flags PROPERTIES OUTPUT_NAME other-flags PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  add_test(NAME triton COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/triton/run ${PROJECT_BINARY_DIR})
  set_tests_properties(triton PROPERTIES SKIP_RETURN_CODE 77)

  find_program(IGLP_LIT NAMES lit-22 lit HINTS ${IGLP_LLVM_TOOLS} REQUIRED)
  configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
  add_test(NAME lit COMMAND ${IGLP_LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}/lit)
endif()

find_package(Threads REQUIRED)
add_executable(test_api test_api.c)
target_link_libraries(test_api PRIVATE iglp_shared PkgConfig::CMOCKA Threads::Threads)
add_executable(custom_strategy ${PROJECT_SOURCE_DIR}/examples/custom_strategy/custom_strategy.c)
target_link_libraries(custom_strategy PRIVATE iglp_static)
set_target_properties(test_api custom_strategy PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME test_api COMMAND test_api)
add_test(NAME custom_strategy COMMAND custom_strategy)
set_tests_properties(custom_strategy PROPERTIES PASS_REGULAR_EXPRESSION "order: RRRMRMRMRMMM")

foreach(library iglp_shared iglp_static)
  add_test(NAME ${library}_exports
           COMMAND ${CMAKE_NM} --extern-only --defined-only $<TARGET_FILE:${library}>)
  set_tests_properties(${library}_exports PROPERTIES PASS_REGULAR_EXPRESSION " T iglp_schedule"
                       FAIL_REGULAR_EXPRESSION " [A-Z] ([^i_]|i[^g])")
endforeach()

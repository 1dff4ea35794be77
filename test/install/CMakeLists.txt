foreach(way moved_tree debian_package fetch_content wrong_llvm)
  add_test(NAME install_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${way} ${PROJECT_BINARY_DIR})
  set(environment "PATH=path_list_prepend:${IGLP_LLVM_TOOLS}"
      "CMAKE_C_COMPILER_LAUNCHER=set:${CMAKE_C_COMPILER_LAUNCHER}"
      "CMAKE_CXX_COMPILER_LAUNCHER=set:${CMAKE_CXX_COMPILER_LAUNCHER}")
  set_tests_properties(install_${way} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}"
                       SKIP_RETURN_CODE 77)
endforeach()

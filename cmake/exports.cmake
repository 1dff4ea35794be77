# The targets that other projects use. They have the same names after find_package as after
# add_subdirectory or FetchContent.

function(iglp_export target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(iglp::${name} ALIAS ${target})
  else()
    add_library(iglp::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()

iglp_export(iglp_shared iglp)
iglp_export(iglp_static static)
if(IGLP_LLVM)
  iglp_export(iglp_tool tool)
  iglp_export(iglp_plugin plugin)
endif()

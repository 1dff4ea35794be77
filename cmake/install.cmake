# A tree that works wherever it is moved, and a Debian package of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS iglp_shared iglp_static EXPORT iglp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/iglp TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/iglp)
install(EXPORT iglp NAMESPACE iglp:: FILE iglp-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(iglp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/iglp-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/iglp.pc.in iglp.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/iglp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(IGLP_LLVM)
  # These two folders are fixed, since the tool looks for the plugin in ../lib.
  install(TARGETS iglp_tool iglp_plugin EXPORT iglp RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  # LLVM's library need not be where the loader looks.
  set_target_properties(iglp_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

  install(FILES utils/iglp_triton.py utils/iglp_wheel.py utils/pyproject.toml
          DESTINATION ${CMAKE_INSTALL_DATADIR}/iglp COMPONENT triton)

  set(manual ${PROJECT_BINARY_DIR}/iglp.1)
  add_custom_command(OUTPUT ${manual}
    COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:iglp_tool> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${manual} -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    DEPENDS iglp_tool cmake/manual.cmake cmake/iglp.1.in VERBATIM)
  add_custom_target(iglp_manual ALL DEPENDS ${manual})
  install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# CPack's settings belong to the project at the top.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The iglp project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "A plugin for LLVM 22's llc, opt and clang, a command-line tool, and a C library.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # dpkg-shlibdeps finds libLLVM only on some runs: the library has two paths.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-22 | clang-22, libjansson-dev")
  include(CPack)
endif()

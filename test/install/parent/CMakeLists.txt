# A project that takes iglp from the git repository at URL, and compiles KERNEL with it.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES C)
enable_testing()

include(FetchContent)
FetchContent_Declare(iglp GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(iglp)

add_custom_target(kernel ALL
  COMMAND iglp::tool schedule ${KERNEL} --strategy auto -o kernel.s
  DEPENDS iglp::plugin VERBATIM)
add_executable(custom_strategy ${iglp_SOURCE_DIR}/examples/custom_strategy/custom_strategy.c)
target_link_libraries(custom_strategy PRIVATE iglp::static)
file(GENERATE OUTPUT tool-path CONTENT $<TARGET_FILE:iglp::tool>)

get_directory_property(strangers DIRECTORY ${iglp_SOURCE_DIR} BUILDSYSTEM_TARGETS)
list(FILTER strangers EXCLUDE REGEX "^iglp_")
get_directory_property(folders DIRECTORY ${iglp_SOURCE_DIR} SUBDIRECTORIES)
if(strangers OR folders OR CMAKE_BUILD_TYPE OR CMAKE_C_FLAGS OR DEFINED CACHE{JANSSON_FOUND}
   OR DEFINED CACHE{CMAKE_INSTALL_LIBDIR})
  message(FATAL_ERROR "iglp left targets, folders or settings in its parent: ${strangers} ${folders}")
endif()

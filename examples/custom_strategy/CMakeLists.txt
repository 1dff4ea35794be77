# Builds against an installed iglp: cmake -Bbuild -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(custom_strategy LANGUAGES C)

find_package(iglp 0.1 REQUIRED)

add_executable(custom_strategy custom_strategy.c)
target_link_libraries(custom_strategy PRIVATE iglp::iglp)

# Compiles each folder of PAGES as a module that may use any of Keel's plugins.
cmake_minimum_required(VERSION 3.22)
project(Pages C)

find_package(Keel REQUIRED)

# An example may define what it never uses.
add_compile_options(-Wall -Werror -Wno-unused)

file(GLOB plugin_folders "${KEEL_PLUGINS}/*/source/*")
file(GLOB page_folders "${PAGES}/*")
foreach(folder IN LISTS plugin_folders)
  cmake_path(GET folder FILENAME name)
  # A page needs only a plugin's public headers, and so none of the libraries behind them.
  file(GLOB_RECURSE headers "${folder}/public/*.h")
  if(NOT headers)
    file(GLOB_RECURSE headers "${folder}/*.h")
  endif()
  keel_add_module(${name} FOLDER "${folder}" SOURCES ${headers} DEPENDS ${plugins})
  list(APPEND plugins ${name})
endforeach()
foreach(folder IN LISTS page_folders)
  cmake_path(GET folder FILENAME name)
  string(MAKE_C_IDENTIFIER "page_${name}" name)
  keel_add_module(${name} FOLDER "${folder}" DEPENDS ${plugins})
endforeach()

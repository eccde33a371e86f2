# Builds a folder of sources as a module that an engine can load.

include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/KeelReflect.cmake")

# keel_add_module(<target> [NAME <module>] [FOLDER <folder>] [SOURCES <files>...]
#                 [DEPENDS <targets>...] [LIBRARIES <targets or pkg-config names>...])
#
# Makes the library keel_module_<module>.
#
#   NAME      By default, the target's.
#   FOLDER    Where the module and its dependants find its headers; by default the current one.
#   SOURCES   Relative to FOLDER; by default every .c and .h file in it, at any depth.
#   DEPENDS   The modules that it uses.
function(keel_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FOLDER" "SOURCES;DEPENDS;LIBRARIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "keel_add_module(${target}) does not know: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${target})
  endif()
  get_filename_component(folder "${arg_FOLDER}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "keel_add_module(${target}): there is no folder ${folder}")
  endif()
  set(sources "")
  if(NOT DEFINED arg_SOURCES AND NOT "SOURCES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c" "${folder}/*.h")
  endif()
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    list(APPEND sources "${source}")
  endforeach()

  add_library(${target} SHARED)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME keel_module_${arg_NAME}
    C_VISIBILITY_PRESET hidden
    BUILD_RPATH_USE_ORIGIN ON)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${target} PUBLIC Keel::Keel ${arg_DEPENDS})
  # A module calls its own functions, even if another library has some of the same name.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
  foreach(library IN LISTS arg_LIBRARIES)
    keel_module_link_library(${target} "${library}" "${CMAKE_CURRENT_LIST_FILE}")
  endforeach()
  keel_reflect(${target} MODULE ${arg_NAME} LOADABLE ROOT "${folder}" SOURCES ${sources})
endfunction()

# Links a module to a target or a pkg-config package. If there is neither, it blames `place`.
function(keel_module_link_library target library place)
  if(TARGET "${library}")
    target_link_libraries(${target} PUBLIC "${library}")
    return()
  endif()
  string(MAKE_C_IDENTIFIER "keel_package_${library}" package)
  if(library MATCHES "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$" AND NOT TARGET PkgConfig::${package})
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(${package} QUIET IMPORTED_TARGET GLOBAL "${library}")
  endif()
  if(NOT TARGET PkgConfig::${package})
    message(NOTICE "${place}: error: there is no library \"${library}\"; install the package that "
                   "gives pkg-config that name, or define such a target in module.cmake")
    message(FATAL_ERROR "A library is missing.")
  endif()
  target_link_libraries(${target} PUBLIC PkgConfig::${package})
endfunction()

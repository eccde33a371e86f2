# Builds a folder of sources as a module that an engine can load, or as a program.

include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/KeelLink.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KeelReflect.cmake")

# keel_add_module(<target> [NAME <module>] [FOLDER <folder>] [SOURCES <files>...]
#                 [DEPENDS <targets>...] [PRIVATE_DEPENDS <targets>...]
#                 [LIBRARIES <targets or pkg-config names>...] [UNITY on|off|auto])
#
# Makes the shared library keel_module_<module>; or, if KEEL_MONOLITHIC is set, a static one that
# becomes a built-in module of whatever links it.
#
#   NAME             By default, the target's.
#   FOLDER           By default the current one. Dependants find the module's headers in its public/
#                    if there is one, and otherwise in the folder itself.
#   SOURCES          Relative to FOLDER; by default every .c and .h file in it, at any depth.
#   DEPENDS          The modules that it uses, and whose headers its dependants see too.
#   PRIVATE_DEPENDS  Those that it keeps to itself.
#   UNITY            Whether its sources are merged. "off" here or in KEEL_UNITY wins, then "on".
function(keel_add_module target)
  _keel_read_module_arguments(keel_add_module)
  if(KEEL_MONOLITHIC)
    add_library(${target} STATIC)
    _keel_make_built_in(${target} ${arg_NAME})
  else()
    add_library(${target} SHARED)
    # A module calls its own functions, even if another library has some of the same name.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME keel_module_${arg_NAME}
    POSITION_INDEPENDENT_CODE ON
    KEEL_MODULE_NAME ${arg_NAME})
  _keel_fill_module(${target} LOADABLE)
endfunction()

# keel_add_program(<target> ...)
#
# Makes a program from a module with its own main, and takes the arguments of keel_add_module. The
# modules that it depends on must be defined before it; they are linked, and need no loading.
function(keel_add_program target)
  _keel_read_module_arguments(keel_add_program)
  add_executable(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME})
  _keel_fill_module(${target})
  _keel_link_program(${target})
endfunction()

# Sets the arg_ variables of the calling function, and fills in their defaults.
macro(_keel_read_module_arguments caller)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FOLDER;UNITY"
                        "SOURCES;DEPENDS;PRIVATE_DEPENDS;LIBRARIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller}(${target}) does not know: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${target})
  endif()
  get_filename_component(arg_FOLDER "${arg_FOLDER}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${arg_FOLDER}")
    message(FATAL_ERROR "${caller}(${target}): there is no folder ${arg_FOLDER}")
  endif()
  if(NOT DEFINED arg_SOURCES AND NOT "SOURCES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS "${arg_FOLDER}/*.c" "${arg_FOLDER}/*.h")
  endif()
endmacro()

# Gives a target what the arg_ variables say. Further arguments are for keel_reflect.
function(_keel_fill_module target)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden
    BUILD_RPATH_USE_ORIGIN ON
    KEEL_DEPENDS "${arg_DEPENDS};${arg_PRIVATE_DEPENDS}")
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(IS_DIRECTORY "${arg_FOLDER}/public")
    target_include_directories(${target}
      PUBLIC "$<BUILD_INTERFACE:${arg_FOLDER}/public>" PRIVATE "${arg_FOLDER}")
  else()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${arg_FOLDER}>")
  endif()
  target_link_libraries(${target} PUBLIC Keel::Keel ${arg_DEPENDS} PRIVATE ${arg_PRIVATE_DEPENDS})
  foreach(library IN LISTS arg_LIBRARIES)
    keel_module_link_library(${target} "${library}" "${CMAKE_CURRENT_LIST_FILE}")
  endforeach()

  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${arg_FOLDER}")
    list(APPEND sources "${source}")
  endforeach()
  _keel_choose_unity("${arg_UNITY}" "${sources}" unity)
  keel_reflect(${target} MODULE ${arg_NAME} ${ARGN} ${unity} ROOT "${arg_FOLDER}" SOURCES ${sources})
endfunction()

# Sets <result> to UNITY or to nothing.
function(_keel_choose_unity wish sources result)
  set(wishes ${wish} ${KEEL_UNITY})
  list(TRANSFORM wishes TOLOWER)
  foreach(wish IN LISTS wishes)
    if(NOT wish MATCHES "^(on|off|auto)$")
      message(FATAL_ERROR "UNITY and KEEL_UNITY take on, off or auto, not \"${wish}\".")
    endif()
  endforeach()
  list(FILTER sources INCLUDE REGEX "\\.c$")
  list(LENGTH sources count)
  if(NOT "off" IN_LIST wishes AND ("on" IN_LIST wishes OR count GREATER_EQUAL 32))
    set(${result} UNITY PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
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

foreach(name install docs layers)
  keel_add_test(${name} LIBRARIES keel_test_command)
endforeach()

# The target keel_projects holds all that is otherwise built only as a user's project to Keel's own
# warnings, and puts it in the compilation database for clang-tidy.
add_custom_target(keel_projects)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")

function(keel_add_project_module folder result)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE target)
  string(MAKE_C_IDENTIFIER "${target}" target)
  file(READ "${folder}/module.json" descriptor)
  string(JSON libraries ERROR_VARIABLE absent GET "${descriptor}" libraries)
  if(absent)
    set(libraries "")
  endif()
  string(REGEX MATCHALL "[A-Za-z0-9_.+-]+" libraries "${libraries}")
  keel_add_module(${target} FOLDER "${folder}" DEPENDS ${ARGN} LIBRARIES ${libraries})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  keel_enable_warnings(${target})
  add_dependencies(keel_projects ${target})
  set(${result} ${target} PARENT_SCOPE)
endfunction()

file(GLOB plugin_folders CONFIGURE_DEPENDS "${KEEL_PLUGINS}/*/source/*")
foreach(folder IN LISTS plugin_folders)
  keel_add_project_module("${folder}" plugin ${plugins})
  list(APPEND plugins ${plugin})
endforeach()
set(speech_plugins "${PROJECT_SOURCE_DIR}/samples/speech/plugins")
keel_add_project_module("${speech_plugins}/speech/source/speech" speech)
list(APPEND plugins ${speech})
foreach(folder "${speech_plugins}/espeak/source/espeak" "${speech_plugins}/flite/source/flite"
               "${PROJECT_SOURCE_DIR}/tests/speech/beep/source/beep")
  keel_add_project_module("${folder}" backend ${speech})
endforeach()
file(GLOB game_folders CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/samples/*/source/*" "${PROJECT_SOURCE_DIR}/tests/keel/*/source/*"
  "${PROJECT_SOURCE_DIR}/samples/mass/*/source/*")
foreach(folder IN LISTS game_folders)
  keel_add_project_module("${folder}" game ${plugins})
endforeach()

add_executable(project_host EXCLUDE_FROM_ALL)
keel_reflect(project_host MODULE host SOURCES host/main.c)
target_link_libraries(project_host PRIVATE Keel::Keel)
keel_enable_warnings(project_host)
add_dependencies(keel_projects project_host)

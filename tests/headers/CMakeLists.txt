# Compiles each public header alone, as pedantic C17 and as C++17. The build is the test.

set(include_folder "${PROJECT_SOURCE_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${include_folder}" "${include_folder}/*.h")

set(sources "")
foreach(header IN LISTS headers)
  foreach(language c cpp)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.${language}")
    # The typedef is for headers of macros alone: C forbids an empty translation unit.
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\ntypedef int NotEmpty;\n")
    list(APPEND sources "${source}")
  endforeach()
endforeach()

add_library(headers_test OBJECT ${sources})
target_link_libraries(headers_test PRIVATE Keel::Keel)
target_compile_options(headers_test PRIVATE -pedantic-errors)
keel_enable_warnings(headers_test)
# The headers that the header tool writes must exist first.
add_dependencies(headers_test keel)

set(folder "${PROJECT_SOURCE_DIR}/samples/mass")
add_subdirectory("${folder}" mass)
file(GLOB samples RELATIVE "${folder}" "${folder}/*.c")
list(TRANSFORM samples REPLACE "^(.+)\\.c$" "sample_\\1")
foreach(sample IN LISTS samples)
  keel_enable_warnings(${sample})
endforeach()

keel_add_test(mass LIBRARIES keel_test_command)
add_dependencies(samples_mass_test ${samples})
target_compile_definitions(samples_mass_test PRIVATE
  SOURCES="${folder}" PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

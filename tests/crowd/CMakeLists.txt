set(sample "${PROJECT_SOURCE_DIR}/samples/crowd")

# The test builds its own copy with the command. This one holds the sample to Keel's warnings.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
keel_add_module(crowd_sample NAME crowd FOLDER "${sample}/source/crowd"
  DEPENDS navigation_plugin LIBRARIES stb)
keel_enable_warnings(crowd_sample)

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
keel_add_test(crowd LIBRARIES keel_test_command navigation_shared_maps PkgConfig::stb)
target_compile_definitions(crowd_crowd_test PRIVATE SAMPLE_FOLDER="${sample}")

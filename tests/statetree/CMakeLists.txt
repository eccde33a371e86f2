set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
set(sources "${PROJECT_SOURCE_DIR}/plugins/statetree/source")
keel_add_module(statetree_plugin NAME statetree FOLDER "${sources}/statetree")
keel_enable_warnings(statetree_plugin)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
keel_add_module(navigation_plugin NAME navigation
  FOLDER "${PROJECT_SOURCE_DIR}/plugins/navigation/source/navigation")
keel_enable_warnings(navigation_plugin)

add_library(navigation_shared_maps STATIC shared_maps.c)
target_link_libraries(navigation_shared_maps PUBLIC keel_test_support)
target_compile_definitions(navigation_shared_maps PRIVATE
  DEFAULT_DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")

keel_add_test(moving_ai LIBRARIES navigation_plugin)
keel_add_test(pathfinder LIBRARIES navigation_plugin navigation_shared_maps)

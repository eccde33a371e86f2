set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
keel_add_module(items_plugin NAME items FOLDER "${PROJECT_SOURCE_DIR}/plugins/items/source/items")
keel_enable_warnings(items_plugin)

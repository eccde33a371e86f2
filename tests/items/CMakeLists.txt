keel_add_test(command LIBRARIES keel_test_command)
add_dependencies(items_command_test item_tools)

keel_add_module(items_sample NAME game FOLDER "${PROJECT_SOURCE_DIR}/samples/items/source/game"
  DEPENDS items_plugin)
keel_enable_warnings(items_sample)

# These derive from the plugin's types, so they link it as a program does.
foreach(name database inventory effects)
  keel_add_test(${name} LIBRARIES items_plugin)
  set_target_properties(items_${name}_test PROPERTIES KEEL_DEPENDS items_plugin)
  _keel_link_program(items_${name}_test)
  target_compile_definitions(items_${name}_test PRIVATE
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endforeach()
add_dependencies(items_database_test items_sample)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
set(sources "${PROJECT_SOURCE_DIR}/plugins/statetree/source")
keel_add_module(statetree_plugin NAME statetree FOLDER "${sources}/statetree")
keel_add_module(statetree_items_plugin NAME statetree_items FOLDER "${sources}/statetree_items"
  DEPENDS statetree_plugin items_plugin)
keel_enable_warnings(statetree_plugin)
keel_enable_warnings(statetree_items_plugin)

# These derive from the plugin's types, so they link it as a program does.
function(keel_add_tree_test name)
  keel_add_test(${name} SOURCES stage.c stage.h LIBRARIES ${ARGN})
  set_target_properties(statetree_${name}_test PROPERTIES KEEL_DEPENDS "${ARGN}")
  _keel_link_program(statetree_${name}_test)
  target_compile_options(statetree_${name}_test PRIVATE -Wno-missing-field-initializers)
endfunction()

keel_add_tree_test(order statetree_plugin)

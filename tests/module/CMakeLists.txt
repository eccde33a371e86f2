keel_add_test(project)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
keel_add_module(module_base_fixture NAME base FOLDER fixtures/base)
keel_add_module(module_arch_fixture NAME arch FOLDER fixtures/arch DEPENDS module_base_fixture)

keel_add_test(modules LIBRARIES ${CMAKE_DL_LIBS})
add_dependencies(module_modules_test module_arch_fixture)
set_target_properties(module_modules_test PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(module_modules_test PRIVATE
  LIBRARIES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

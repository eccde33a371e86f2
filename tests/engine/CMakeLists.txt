keel_add_test(engine)
keel_add_test(spawning)
keel_add_test(lifetimes)
keel_add_test(between_frames)
keel_add_test(tools)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
keel_add_module(engine_council_fixture NAME council FOLDER fixtures/council)
keel_add_module(engine_storm_fixture NAME storm FOLDER fixtures/storm DEPENDS engine_council_fixture)
keel_add_module(engine_clash_fixture NAME clash FOLDER fixtures/clash)

keel_add_test(modules)
add_dependencies(engine_modules_test engine_storm_fixture engine_clash_fixture)
target_compile_definitions(engine_modules_test PRIVATE
  LIBRARIES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
keel_add_test(localization LIBRARIES keel_test_command)

set(colony "${PROJECT_SOURCE_DIR}/tests/mass/colony")
keel_add_test(world_save SOURCES "${colony}.h" "${colony}.c")
keel_add_test(game_save)
target_compile_definitions(engine_game_save_test PRIVATE
  OLD_SAVES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/saves")

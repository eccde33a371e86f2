keel_add_test(engine)
keel_add_test(watch LIBRARIES keel_test_command)
keel_add_test(folder_watch)

foreach(version RANGE 1 5)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/version${version}")
  keel_add_module(reload_base_${version} NAME base FOLDER project/source/base)
  keel_add_module(reload_game_${version} NAME game FOLDER project/source/game
    DEPENDS reload_base_${version})
  target_compile_definitions(reload_base_${version} PUBLIC VERSION=${version})
  add_dependencies(reload_engine_test reload_game_${version})
endforeach()
target_compile_definitions(reload_engine_test PRIVATE
  PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/project" VERSIONS="${CMAKE_CURRENT_BINARY_DIR}")

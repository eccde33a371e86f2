add_subdirectory("${PROJECT_SOURCE_DIR}/samples/network" sample)
keel_enable_warnings(pond_server)
keel_enable_warnings(pond_client)

keel_add_test(pond)
add_dependencies(network_pond_test pond_server pond_client)
target_compile_definitions(network_pond_test PRIVATE
  SERVER="$<TARGET_FILE:pond_server>" CLIENT="$<TARGET_FILE:pond_client>")

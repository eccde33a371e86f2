pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
keel_add_test(crowd LIBRARIES keel_test_command navigation_shared_maps PkgConfig::stb)

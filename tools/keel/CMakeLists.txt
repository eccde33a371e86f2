file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(keel_command ${sources})
target_link_libraries(keel_command PRIVATE Keel::Keel)
set_target_properties(keel_command PROPERTIES OUTPUT_NAME keel INSTALL_RPATH "$ORIGIN/../lib")
keel_enable_warnings(keel_command)
# It builds games with the header tool that lies beside it.
add_dependencies(keel_command keel-header-tool)

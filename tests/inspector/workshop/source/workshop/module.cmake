# `keel edit` has no --debug, and optimising three plugins would take longer than the tests.
get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -O0 -g0)

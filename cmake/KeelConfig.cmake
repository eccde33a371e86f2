# What find_package(Keel) gives: Keel::Keel, keel_add_module, keel_add_program, keel_reflect and
# KEEL_PLUGINS.

include("${CMAKE_CURRENT_LIST_DIR}/KeelTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KeelModule.cmake")

get_filename_component(KEEL_PLUGINS "${CMAKE_CURRENT_LIST_DIR}/../../../share/keel/plugins" ABSOLUTE)

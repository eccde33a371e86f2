# They derive from the plugin's types, so they link it as a program does.
foreach(name lod actors)
  keel_add_test(${name} SOURCES stage.c stage.h LIBRARIES representation_plugin)
  set_target_properties(representation_${name}_test PROPERTIES KEEL_DEPENDS representation_plugin)
  _keel_link_program(representation_${name}_test)
endforeach()

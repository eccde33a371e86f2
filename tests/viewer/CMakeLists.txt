keel_add_module(viewer_plugin NAME viewer UNITY on FOLDER "${KEEL_PLUGINS}/viewer/source/viewer"
  DEPENDS representation_plugin LIBRARIES sdl2 SDL2_ttf stb)
keel_enable_warnings(viewer_plugin)

keel_add_test(viewer SOURCES ../representation/stage.c ../representation/stage.h
  LIBRARIES viewer_plugin)
set_target_properties(viewer_viewer_test PROPERTIES KEEL_DEPENDS viewer_plugin)
_keel_link_program(viewer_viewer_test)

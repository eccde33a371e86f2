# `keel items`. It lies outside source/, so that no game ever links lp_solve.
find_library(KEEL_LP_SOLVE NAMES lpsolve55_pic lpsolve55 REQUIRED)
find_library(KEEL_COLAMD colamd REQUIRED)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/keel")
keel_add_module(items_plugin NAME items FOLDER ../source/items)
keel_add_module(item_tools DEPENDS items_plugin)
target_link_libraries(item_tools PRIVATE "${KEEL_LP_SOLVE}" "${KEEL_COLAMD}" m ${CMAKE_DL_LIBS})

foreach(target items_plugin item_tools)
  keel_enable_warnings(${target})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  install(TARGETS ${target} LIBRARY DESTINATION lib/keel)
endforeach()

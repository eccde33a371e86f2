add_library(keel SHARED)
add_library(Keel::Keel ALIAS keel)
target_link_libraries(keel PUBLIC keel_usage m)
target_link_options(keel PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(keel PROPERTIES EXPORT_NAME Keel VERSION ${PROJECT_VERSION} SOVERSION 0)

# Compiles a layer's folder into the object library keel_<layer>, which becomes part of Keel.
function(keel_add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${layer}/*.c")
  add_library(keel_${layer} OBJECT ${sources})
  target_include_directories(keel_${layer} PRIVATE .)
  target_link_libraries(keel_${layer} PUBLIC keel_usage ${ARGN})
  target_compile_options(keel_${layer} PRIVATE -fno-semantic-interposition)
  keel_enable_warnings(keel_${layer})
  target_link_libraries(keel PRIVATE keel_${layer})
endfunction()

keel_add_layer(core Threads::Threads m ${CMAKE_DL_LIBS})
file(GLOB platform_sources CONFIGURE_DEPENDS core/platform/*.c)
set_source_files_properties(${platform_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
# Threads run the allocator's exit hook, so Keel must stay mapped once it has been loaded.
target_link_options(keel PRIVATE LINKER:-z,nodelete)

file(GLOB llvm_prefixes /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib64/llvm*)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
find_path(KEEL_LIBCLANG_INCLUDE clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
find_library(KEEL_LIBCLANG clang HINTS "${KEEL_LIBCLANG_INCLUDE}/../lib")
if(NOT KEEL_LIBCLANG_INCLUDE OR NOT KEEL_LIBCLANG)
  message(FATAL_ERROR "Keel's header tool needs libclang. Install libclang-dev, or add LLVM's "
                      "prefix to CMAKE_PREFIX_PATH.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(keel-header-tool ${sources})
add_executable(Keel::HeaderTool ALIAS keel-header-tool)
target_include_directories(keel-header-tool SYSTEM PRIVATE "${KEEL_LIBCLANG_INCLUDE}")
target_link_libraries(keel-header-tool PRIVATE keel_core "${KEEL_LIBCLANG}")
set_target_properties(keel-header-tool PROPERTIES
  EXPORT_NAME HeaderTool
  INSTALL_RPATH_USE_LINK_PATH ON)
keel_enable_warnings(keel-header-tool)

# bench.h tells how to add a row.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 20) # For designated initialisers.
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(keel_bench_usage INTERFACE)
target_include_directories(keel_bench_usage INTERFACE .)
target_link_libraries(keel_bench_usage INTERFACE Keel::Keel)
target_compile_options(keel_bench_usage INTERFACE -Wno-missing-field-initializers)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(keel_bench_harness OBJECT ${harness_sources})
target_link_libraries(keel_bench_harness PUBLIC keel_bench_usage)
keel_enable_warnings(keel_bench_harness)

file(GLOB row_sources CONFIGURE_DEPENDS rows/*.c rows/*.cpp)
add_executable(keel_bench ${row_sources})
file(GLOB marked_sources CONFIGURE_DEPENDS rows/marked/*.c rows/marked/*.h)

# Markers cannot come from a macro, so the processors of `processors_100` are written out here.
set(hundred "#include \"rows/many_processors.h\"\n\n#include <keel/keel.h>\n")
foreach(number RANGE 100 199)
  string(APPEND hundred "
KEEL_PROCESSOR(manual)
static void nudge_${number}(Position *position, const Velocity *velocity) {
    nudge(position, velocity, ${number});
}
")
endforeach()
file(CONFIGURE OUTPUT hundred_processors.c CONTENT "${hundred}" @ONLY)

keel_reflect(keel_bench MODULE Bench
  SOURCES ${marked_sources} "${CMAKE_CURRENT_BINARY_DIR}/hundred_processors.c")
target_link_libraries(keel_bench PRIVATE keel_bench_harness)
keel_enable_warnings(keel_bench)

add_dependencies(keel_bench keel_command)
find_package(MPI QUIET COMPONENTS C)
set_property(SOURCE rows/sample.c rows/reload.c rows/cluster.c PROPERTY COMPILE_DEFINITIONS
  _GNU_SOURCE KEEL_COMMAND="$<TARGET_FILE:keel_command>" SAMPLES="${PROJECT_SOURCE_DIR}/samples"
  MPIEXEC="${MPIEXEC_EXECUTABLE}")
if(NOT MPI_C_FOUND OR NOT MPIEXEC_EXECUTABLE)
  message(STATUS "Benchmarks: MPI is missing, so its row will be skipped")
  set_property(SOURCE rows/cluster.c PROPERTY HEADER_FILE_ONLY ON)
endif()

target_link_libraries(keel_bench PRIVATE items_plugin)
set_property(SOURCE rows/items.c PROPERTY COMPILE_DEFINITIONS _GNU_SOURCE)

if(NOT TARGET statetree_plugin) # The tests make it too.
  keel_add_module(statetree_plugin NAME statetree
    FOLDER "${KEEL_PLUGINS}/statetree/source/statetree")
endif()
target_link_libraries(keel_bench PRIVATE statetree_plugin)
set_property(TARGET keel_bench APPEND PROPERTY KEEL_DEPENDS statetree_plugin)
_keel_link_program(keel_bench)

if(NOT TARGET lua_plugin)
  keel_add_module(lua_plugin NAME lua FOLDER "${KEEL_PLUGINS}/lua/source/lua" LIBRARIES lua5.4)
endif()
target_link_libraries(keel_bench PRIVATE lua_plugin)

# Builds the files in peers/<folder>, which use the given libraries, if `found` is true.
function(keel_add_peers folder found)
  file(GLOB sources CONFIGURE_DEPENDS peers/${folder}/*.c peers/${folder}/*.cpp)
  if(NOT found)
    message(STATUS "Benchmarks: ${folder} is missing, so its rows will be skipped")
  elseif(sources)
    set(target keel_bench_${folder})
    add_library(${target} OBJECT ${sources})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_link_libraries(${target} PRIVATE keel_bench_usage ${ARGN})
    target_compile_definitions(${target} PRIVATE NDEBUG BENCH_PEER_SIDE)
    target_compile_options(${target} PRIVATE -O3 -fPIE)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      target_compile_options(${target} PRIVATE -mavx2)
    endif()
    keel_enable_warnings(${target})
    target_link_libraries(keel_bench PRIVATE ${target})
  endif()
endfunction()

keel_add_peers(plain TRUE)
keel_add_peers(lua TRUE PkgConfig::keel_package_lua5_4)

find_package(EnTT CONFIG QUIET)
keel_add_peers(entt "${EnTT_FOUND}" EnTT::EnTT)

pkg_check_modules(glib QUIET IMPORTED_TARGET glib-2.0)
keel_add_peers(glib "${glib_FOUND}" PkgConfig::glib)

pkg_check_modules(gobject QUIET IMPORTED_TARGET gobject-2.0)
keel_add_peers(gobject "${gobject_FOUND}" PkgConfig::gobject)

pkg_check_modules(jansson QUIET IMPORTED_TARGET jansson)
keel_add_peers(jansson "${jansson_FOUND}" PkgConfig::jansson)

pkg_check_modules(boehm QUIET IMPORTED_TARGET bdw-gc>=8.2)
keel_add_peers(boehm "${boehm_FOUND}" PkgConfig::boehm)

# Linking mimalloc would replace malloc for all the other peers, so its row loads it privately.
find_library(KEEL_MIMALLOC mimalloc)
keel_add_peers(mimalloc "${KEEL_MIMALLOC}")
set_property(SOURCE peers/mimalloc/alloc_churn.c PROPERTY
  COMPILE_DEFINITIONS "MIMALLOC_PATH=\"${KEEL_MIMALLOC}\"")

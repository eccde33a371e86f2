# The harness with made-up rows, so that it is tested without any peer.
set(benchmarks "${PROJECT_SOURCE_DIR}/benchmarks")
file(GLOB harness_sources CONFIGURE_DEPENDS "${benchmarks}/harness/*.c")
add_executable(benchmarks_sample_rows sample_rows.c ${harness_sources})
target_include_directories(benchmarks_sample_rows PRIVATE "${benchmarks}")
target_link_libraries(benchmarks_sample_rows PRIVATE Keel::Keel)
keel_enable_warnings(benchmarks_sample_rows)

keel_add_test(harness)
add_dependencies(benchmarks_harness_test benchmarks_sample_rows)
target_compile_definitions(benchmarks_harness_test PRIVATE
  PROGRAM="$<TARGET_FILE:benchmarks_sample_rows>")

keel_add_test(publish)
target_compile_definitions(benchmarks_publish_test PRIVATE SCRIPT="${benchmarks}/publish.py")

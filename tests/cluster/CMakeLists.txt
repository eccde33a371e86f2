find_package(MPI REQUIRED COMPONENTS C)
set(plugin "${KEEL_PLUGINS}/cluster/source/cluster")
keel_add_module(cluster_plugin NAME cluster FOLDER "${plugin}" LIBRARIES MPI::MPI_C)
keel_add_program(cluster_herd NAME herd FOLDER herd DEPENDS cluster_plugin)

keel_add_test(herd LIBRARIES keel_test_command)
add_dependencies(cluster_herd_test cluster_herd)
target_compile_definitions(cluster_herd_test PRIVATE
  HERD="$<TARGET_FILE:cluster_herd>" MPIEXEC="${MPIEXEC_EXECUTABLE}")

# Ranks wait for each other, so they are slow beside other tests.
set_tests_properties(cluster.herd PROPERTIES PROCESSORS 2)

if(NOT KEEL_SANITIZE)
  keel_add_test(crowd LIBRARIES keel_test_command)
  target_compile_definitions(cluster_crowd_test PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
  set_tests_properties(cluster.crowd PROPERTIES PROCESSORS 2)
endif()

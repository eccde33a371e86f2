find_package(MPI REQUIRED COMPONENTS C)
set(plugin "${KEEL_PLUGINS}/cluster/source/cluster")
keel_add_module(cluster_plugin NAME cluster FOLDER "${plugin}" LIBRARIES MPI::MPI_C)
keel_add_program(cluster_herd NAME herd FOLDER herd DEPENDS cluster_plugin)

keel_add_test(herd LIBRARIES keel_test_command)
add_dependencies(cluster_herd_test cluster_herd)
target_compile_definitions(cluster_herd_test PRIVATE
  HERD="$<TARGET_FILE:cluster_herd>" MPIEXEC="${MPIEXEC_EXECUTABLE}")

if(NOT KEEL_SANITIZE)
  keel_add_test(crowd LIBRARIES keel_test_command)
  target_compile_definitions(cluster_crowd_test PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()

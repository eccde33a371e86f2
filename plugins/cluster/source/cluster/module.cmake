find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(FATAL_ERROR "--cluster needs MPI, which was not found. On Debian and Ubuntu: "
                      "sudo apt-get install mpich libmpich-dev")
endif()

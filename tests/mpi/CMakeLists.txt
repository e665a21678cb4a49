add_executable(fake_cluster run/fake_cluster.cpp)
target_link_libraries(fake_cluster PRIVATE bbppi_options bbp_mpi bbp_test_support fmt::fmt)
add_executable(fake_lockstep lockstep/fake_lockstep.cpp)
target_link_libraries(fake_lockstep PRIVATE bbppi_options bbp_mpi bbp_test_support fmt::fmt)

bbppi_add_test(mpi_tests
  SOURCES launcher_test.cpp message_test.cpp run/cluster_test.cpp
          lockstep/lockstep_test.cpp
  LIBRARIES bbp_mpi fmt::fmt)
target_compile_definitions(mpi_tests PRIVATE
  BBPPI_MPIEXEC="${MPIEXEC_EXECUTABLE}"
  BBPPI_FAKE_CLUSTER="$<TARGET_FILE:fake_cluster>"
  BBPPI_FAKE_LOCKSTEP="$<TARGET_FILE:fake_lockstep>")
add_dependencies(mpi_tests fake_cluster fake_lockstep)
